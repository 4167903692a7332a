// Calls `tests/libraries/web.rs`, built for wasm32-unknown-unknown, as a page would: with no imports.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
const library = instance.exports;
// Twice, since the linker has each call run the constructors again.
for (let round = 0; round < 2; round += 1) {
  assert.equal(library.pooled_after_a_handoff(), 0);
  assert.equal(library.pooled_after_a_plain_call(), 1);
  assert.equal(library.a_list_dies(200_000), 1);
  assert.equal(library.a_cycle_is_reported(), 1);
}
console.log('the library for the web works');
