"""Pretty-printers for gdb. `debugger_visualizer` embeds them in each program that has debug info.

They only read memory, so they work on a core file. They repeat the layouts of `object/isa.rs`,
`object/tagged.rs`, `object/weak/`, `values/` and `collections/`, and the `debugger` test holds them
to those.
"""

import gdb


# gdb runs every crate's script in one namespace, so this one defines a single name.
def register_arc_runtime_printers():
    CRATE = "arc_runtime::"
    COUNT_BITS, FLAG_BITS, CLASS_SHIFT = 18, 6, 2
    DEALLOCATING, SPILLED, HOT = 4, 8, 32
    TAGGED, TEXT_TAG, NIL = 1, 2, 1
    LOCKED, CONFINED = 1, 8
    ALPHABET = b" 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
    LONGEST_TEXT = 1000
    EMPTY_SLOT = 128

    # The objects whose fields are being printed, which a cycle comes back to.
    open_objects = set()

    def word_type():
        return gdb.lookup_type("usize")

    def word_bits():
        return 8 * word_type().sizeof

    def value_at(address, type):
        return gdb.Value(address).cast(type.pointer()).dereference()

    def word_at(address):
        return int(value_at(address, word_type()))

    def runtime_type(path):
        return gdb.lookup_type(CRATE + path)

    def short_name(type):
        """`Strong` for this crate's `Strong<T>`, and None for a type of another crate."""
        name = type.name or ""
        if type.code == gdb.TYPE_CODE_STRUCT and name.startswith(CRATE):
            return name.partition("<")[0].rpartition("::")[2]

    def first_word(value):
        """What a chain of wrappers starts with. For a wide pointer that is the address."""
        while value.type.code == gdb.TYPE_CODE_STRUCT:
            value = value[value.type.fields()[0]]
        return int(value)

    def read(address, length):
        return bytes(gdb.selected_inferior().read_memory(address, length)) if length else b""

    def quoted(data):
        escapes = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}
        text = data[:LONGEST_TEXT].decode("utf-8", "replace")
        shown = (escapes.get(c, c if c.isprintable() else "\\u{%x}" % ord(c)) for c in text)
        return '"%s"%s' % ("".join(shown), "..." if len(data) > LONGEST_TEXT else "")

    def text_at(address, length):
        return quoted(read(address, min(length, LONGEST_TEXT + 1)))

    def tagged_value(word):
        payload, bits = word >> 4, word_bits() - 4
        if word >> 1 & 7 != TEXT_TAG:
            bits = min(bits, 56)
            number = payload % (1 << bits)
            return "Number(%d)" % (number - (number >> (bits - 1) << bits))
        symbols, length, room = payload >> 4, payload % 16, bits - 4
        if length <= room // 8:
            data = symbols.to_bytes(room // 8, "big")
        else:
            data = bytes(ALPHABET[symbols >> 6 * at & 63] for at in reversed(range(room // 6)))
        return "Text(%s)" % quoted(data[:length])

    def is_class(type):
        fields = type.fields() if type.code == gdb.TYPE_CODE_STRUCT else []
        return bool(fields) and fields[0].type is not None and short_name(fields[0].type) == "Inherited"

    def fields_of(instance):
        """A class's own fields, and then each ancestor's."""
        while is_class(instance.type):
            base, *own = instance.type.fields()
            for field in own:
                yield field.name, instance[field]
            instance = value_at(int(instance.address), base.type.template_argument(0))

    def items_at(start, type, length):
        return (("[%d]" % at, value_at(start + at * type.sizeof, type)) for at in range(length))

    class Object:
        """A heap object, as the class that it was made as."""

        def __init__(self, address, static_type=None):
            self.address, self.isa = address, word_at(address)
            self.count_shift = word_bits() - COUNT_BITS
            if word_bits() == 64:
                descriptor = (self.isa % (1 << self.count_shift)) >> FLAG_BITS << FLAG_BITS + CLASS_SHIFT
            else:
                descriptor = word_at(address + 2 * word_type().sizeof)
            descriptor = value_at(descriptor, runtime_type("object::descriptor::Descriptor"))
            name = descriptor["name"]
            self.name = text_at(int(name["data_ptr"]), int(name["length"]))[1:-1]
            self.type = self.real_type(int(descriptor["deallocate"])) or static_type

        @staticmethod
        def real_type(deallocate):
            """The `T` of the class's `deallocate::<T>`."""
            block = gdb.block_for_pc(deallocate)
            while block and block.superblock and not block.superblock.is_static:
                block = block.superblock
            if block and block.function:
                try:
                    return gdb.lookup_type(block.function.name.partition("<")[2][:-1])
                except gdb.error:
                    pass

        def summary(self):
            kind = self.type and short_name(self.type)
            instance = kind and value_at(self.address, self.type)
            name = self.name
            if kind == "HeapNumber":
                name += "(%d)" % int(instance["value"])
            elif kind == "HeapText":
                name += "(%s)" % text_at(self.address + self.type.sizeof, int(instance["length"]))
            elif self.is_box() and self.type.name.endswith("Boxed<str>"):
                name += "(%s)" % text_at(self.address + self.type.sizeof, first_word(self.head()))
            count = ((self.isa >> self.count_shift) + 1) % (1 << COUNT_BITS)
            # The rest of such a count is in a side table, or with other threads.
            state = "count %d%s" % (count, "+" if self.isa & (SPILLED | HOT) else "")
            if self.isa & DEALLOCATING or count == 0:
                state = "deallocating"
            return "%s at %#x, %s" % (name, self.address, state)

        def is_box(self):
            return self.type is not None and short_name(self.type) in ("Boxed", "AtomicBoxed")

        def head(self):
            return value_at(self.address, self.type)["__1"]["head"]

        def fields(self):
            if self.is_box() and not self.type.name.endswith("Boxed<str>"):
                head = self.head()
                if short_name(head.type) != "Length":
                    yield "value", head["value"]
                    return
                tail = self.address + self.type.sizeof
                yield from items_at(tail, head["__1"].type.target(), int(head["__0"]))
            elif self.type is not None:
                yield from fields_of(value_at(self.address, self.type))

    class Line:
        def __init__(self, text):
            self.text = text

        def to_string(self):
            return self.text

    class WithFields(Line):
        def __init__(self, text, object):
            super().__init__(text)
            self.object = object

        def children(self):
            open_objects.add(self.object.address)
            try:
                yield from self.object.fields()
            finally:
                open_objects.discard(self.object.address)

    def owned(address, static_type):
        if address & TAGGED:
            return Line(tagged_value(address))
        object = Object(address, static_type)
        if address in open_objects:
            return Line(object.summary() + " (shown above)")
        return WithFields(object.summary(), object)

    def is_wide(handle):
        return handle.type.name.partition("<")[2].lstrip("(").startswith("dyn ")

    def strong(handle):
        pointer = handle["__0"]["pointer"]
        is_thin = pointer.type.code == gdb.TYPE_CODE_PTR
        return owned(first_word(pointer), pointer.type.target() if is_thin else None)

    def weak(handle):
        """It leaves the fields out, since they usually lead back to what is being printed."""
        word = first_word(handle)
        if word != NIL and is_wide(handle):
            word = word_at(word)
        if word & TAGGED:
            return Line("weak " + ("nil" if word == NIL else tagged_value(word)))
        address = word_at(word & ~CONFINED) & ~LOCKED
        return Line("weak " + (Object(address).summary() if address else "nil"))

    def unretained(address):
        return Line("unretained " + ("%#x" % address if address else "nil"))

    def field(value):
        """A qualified field, as the handle that it holds."""
        cell, qualifier = value["__0"], value.type.template_argument(0)
        address = int((cell["value"] if short_name(cell.type) == "FieldLock" else cell).address)
        if short_name(qualifier) == "UnretainedRef":
            return unretained(word_at(address))
        held = value_at(address, qualifier)
        while (short_name(held.type) or "").endswith("Ref"):
            held = held["__0"]
        if short_name(held.type) == "Weak":
            return weak(held)
        if word_at(address) == 0:
            return Line("nil")
        if short_name(held.type) != "Strong":
            held = value_at(address, gdb.lookup_type(held.type.name.partition("<")[2][:-1]))
        return strong(held)

    def var(value):
        """A `#[var]`, without the cells, the lock and the `Rc` or `Arc` that it is kept in."""
        held, wanted = value["__0"], value.type.template_argument(0)
        while held.type != wanted:
            names = [field.name for field in held.type.fields()]
            held = pointee(held) if "ptr" in names else held["value" if "value" in names else "__0"]
        return Line(held)

    def pointee(shared):
        inner = shared["ptr"]["pointer"].dereference()
        return inner[inner.type.fields()[-1]]

    def variant_of(enum):
        """Its name, and its one field. gdb gives an enum the fields of its present variant only."""
        (variant,) = (field for field in enum.type.fields() if not field.artificial)
        return variant.name, enum[variant]["__0"]

    def container_of(collection):
        variant, held = variant_of(collection["__0"]["__0"]["value"]["__0"]["value"])
        return pointee(held) if variant == "Shared" else held

    def vector_items(vector):
        start = first_word(vector["buf"]["inner"]["ptr"])
        return items_at(start, vector.type.template_argument(0), int(vector["len"]))

    class Items(Line):
        def __init__(self, array):
            self.vector = container_of(array)
            super().__init__("Array of %d" % int(self.vector["len"]))

        def children(self):
            return vector_items(self.vector)

    class Entries(Line):
        def __init__(self, dictionary):
            self.table = container_of(dictionary)
            super().__init__("Dictionary of %d" % int(self.table["len"]))

        def display_hint(self):
            return "map"

        def buckets(self):
            """std's map has a control byte for each slot, and its slots go downwards from those."""
            raw = self.table["by_hash"]["base"]["table"]
            slot, controls = raw.type.template_argument(0), first_word(raw["table"]["ctrl"])
            for at in range(int(raw["table"]["bucket_mask"]) + 1):
                if read(controls + at, 1)[0] < EMPTY_SLOT:
                    yield value_at(controls - (at + 1) * slot.sizeof, slot)["__1"]

        def children(self):
            for variant, held in map(variant_of, self.buckets()):
                for entry in [held] if variant == "One" else (item for _, item in vector_items(held)):
                    variant, key = variant_of(entry["key"]["__0"])
                    if variant == "Integer":
                        key = value_at(int(key.address), entry["key"].type.template_argument(0))
                    yield "key", pointee(key) if variant == "Shared" else key
                    yield "object", entry["object"]

    def instance(value):
        """An object itself, as in `print *self`."""
        return owned(int(value.address), value.type)

    printers = {
        "Strong": strong,
        "Weak": weak,
        "UseItsGetterOrSetter": field,
        "Var": var,
        "Array": Items,
        "Dictionary": Entries,
    }
    printers["Observed"] = lambda value: find_printer(value["__0"])
    printers.update(dict.fromkeys(["Text", "Number", "Boxed", "AtomicBoxed"], instance))

    def find_printer(value):
        printer = instance if is_class(value.type) else printers.get(short_name(value.type))
        # gdb shows the raw value of what is optimised out or not initialised yet.
        try:
            return printer and printer(value)
        except (gdb.error, TypeError, ValueError, OverflowError):
            return None

    find_printer.name, find_printer.enabled = "arc-runtime", True
    (gdb.current_objfile() or gdb).pretty_printers.append(find_printer)


register_arc_runtime_printers()
