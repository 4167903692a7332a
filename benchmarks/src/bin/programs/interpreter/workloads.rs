//! The scripts that both interpreters run.

use std::hint::black_box;

use arc_benchmarks::twins::{Rounds, Workload, sized};

use super::{Code, Expr, Value, bind, code, eval, native, text};

pub(crate) const ALL: &[Workload] = &[("fib", fib), ("lists", lists), ("strings", strings)];

/// The built-in function that gives a text's length.
const LENGTH: char = 'L';

fn number(value: i64) -> Code {
    code(Expr::Number(value))
}

fn var(name: char) -> Code {
    code(Expr::Variable(name))
}

fn lambda(parameter: char, body: Code) -> Code {
    code(Expr::Lambda(parameter, body))
}

fn call(callee: Code, argument: Code) -> Code {
    code(Expr::Call(callee, argument))
}

fn op(operator: char, left: Code, right: Code) -> Code {
    code(Expr::Operator(operator, left, right))
}

fn choose(condition: Code, then: Code, otherwise: Code) -> Code {
    code(Expr::If(condition, then, otherwise))
}

fn let_rec(name: char, value: Code, body: Code) -> Code {
    code(Expr::LetRec(name, value, body))
}

/// `function(n - step)`.
fn recur(function: char, step: i64) -> Code {
    call(var(function), op('+', var('n'), number(-step)))
}

/// Runs a script that gives a number, in a scope with a few globals.
fn run(script: &Code, times: usize) -> u64 {
    let length = native(|value| match value {
        Value::Text(text) => Value::Number(text.len().try_into().unwrap()),
        _ => panic!("not a text"),
    });
    let mut scope = bind(None, LENGTH, length);
    for name in 'A'..='D' {
        scope = bind(Some(&scope), name, Value::Nil);
    }
    let result = |_| match eval(script, &scope) {
        Value::Number(number) => number.cast_unsigned(),
        _ => panic!("not a number"),
    };
    (0..times).map(result).sum()
}

fn fib(rounds: Rounds) {
    let body =
        choose(op('<', var('n'), number(2)), var('n'), op('+', recur('f', 1), recur('f', 2)));
    let script = let_rec('f', lambda('n', body), call(var('f'), number(22)));
    rounds.time(|| run(&script, sized(20)));
}

/// `sum(map(x => x + 1, range(500)))`.
fn lists(rounds: Rounds) {
    let nil = || code(Expr::Nil);
    let (head, tail) = (|| op('h', var('l'), nil()), || op('t', var('l'), nil()));
    let range = lambda('n', choose(var('n'), op(':', var('n'), recur('r', 1)), nil()));
    let mapped = op(':', call(var('g'), head()), call(call(var('m'), var('g')), tail()));
    let map = lambda('g', lambda('l', choose(var('l'), mapped, nil())));
    let sum = lambda('l', choose(var('l'), op('+', head(), call(var('s'), tail())), number(0)));
    let increment = lambda('x', op('+', var('x'), number(1)));
    let result = call(var('s'), call(call(var('m'), increment), call(var('r'), number(500))));
    let script = let_rec('r', range, let_rec('m', map, let_rec('s', sum, result)));
    rounds.time(|| run(&script, sized(600)));
}

/// Adds `each` up this many times by recursion, and then `last`.
fn repeated_sum(each: Code, times: i64, last: Code) -> Code {
    let body = choose(var('n'), op('+', each, recur('f', 1)), last);
    let_rec('f', lambda('n', body), call(var('f'), number(times)))
}

fn strings(rounds: Rounds) {
    let literal = |string| code(Expr::Text(text(string)));
    let length = call(var(LENGTH), op('+', literal("hello, "), literal("wide world")));
    let script = repeated_sum(length, 500, number(0));
    rounds.time(|| run(&script, sized(1000)));
}

/// How many calls of a script fit an 8 MiB stack, going by the stack that a hundred take.
pub(crate) fn depth() -> u64 {
    let address_at = |calls| {
        let stack_address = native(|value| {
            Value::Number((&raw const *black_box(&value)).addr().try_into().unwrap())
        });
        let scope = bind(None, 'S', stack_address);
        let script = repeated_sum(number(0), calls, call(var('S'), number(0)));
        let Value::Number(address) = eval(&script, &scope) else { panic!("not a number") };
        address
    };
    100 * (8 << 20) / address_at(0).abs_diff(address_at(100))
}
