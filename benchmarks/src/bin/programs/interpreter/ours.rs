//! The interpreter on confined classes.

#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::cell::RefCell;

use arc_runtime::prelude::*;

enum Expr {
    Number(i64),
    Text(Strong<Text>),
    Nil,
    Variable(char),
    Lambda(char, Code),
    Call(Code, Code),
    If(Code, Code, Code),
    Operator(char, Code, Code),
    LetRec(char, Code, Code),
}

#[derive(Clone)]
enum Value {
    Nil,
    Number(i64),
    Text(Strong<Text>),
    Pair(Strong<Pair>),
    Closure(Strong<Closure>),
    Native(Strong<Block<dyn Fn(Value) -> Value>>),
}

#[ownership]
struct Pair {
    head: Value,
    tail: Value,
}

#[ownership]
struct Syntax {
    expr: Expr,
}

type Code = Strong<Syntax>;

#[ownership]
struct Closure {
    parameter: char,
    #[__strong]
    body: Syntax,
    #[__strong]
    scope: Scope,
}

#[ownership]
struct Scope {
    name: char,
    value: RefCell<Value>,
    #[__strong]
    parent: Option<Scope>,
}

fn code(expr: Expr) -> Code {
    new!(Syntax { expr })
}

fn native(function: impl Fn(Value) -> Value + 'static) -> Value {
    Value::Native(Block::new(function))
}

#[ownership]
fn text(text: &str) -> Strong<Text> {
    Text::new(text)
}

#[ownership]
fn bind(parent: Option<&Strong<Scope>>, name: char, value: Value) -> Strong<Scope> {
    Scope { name, value: RefCell::new(value), parent: parent.cloned() }
}

#[ownership]
fn look_up(scope: &Strong<Scope>, name: char) -> Value {
    let mut scope = scope.clone();
    while scope.name != name {
        scope = scope.parent().expect("the variable is bound");
    }
    scope.value.borrow().clone()
}

#[ownership]
fn eval(code: &Code, scope: &Strong<Scope>) -> Value {
    match &code.expr {
        Expr::Number(number) => Value::Number(*number),
        Expr::Text(text) => Value::Text(text.clone()),
        Expr::Nil => Value::Nil,
        Expr::Variable(name) => look_up(scope, *name),
        Expr::Lambda(parameter, body) => {
            let (body, scope) = (body.clone(), scope.clone());
            Value::Closure(new!(Closure { parameter: *parameter, body, scope }))
        }
        Expr::Call(callee, argument) => match (eval(callee, scope), eval(argument, scope)) {
            (Value::Closure(closure), argument) => {
                eval(&closure.body(), &bind(Some(&closure.scope()), closure.parameter, argument))
            }
            (Value::Native(function), argument) => function(argument),
            _ => panic!("not a function"),
        },
        Expr::If(condition, then, otherwise) => {
            if matches!(eval(condition, scope), Value::Number(0) | Value::Nil) {
                eval(otherwise, scope)
            } else {
                eval(then, scope)
            }
        }
        Expr::LetRec(name, value, body) => {
            let scope = bind(Some(scope), *name, Value::Nil);
            let value = eval(value, &scope);
            *scope.value.borrow_mut() = value;
            let result = eval(body, &scope);
            // The closure and its scope own each other.
            *scope.value.borrow_mut() = Value::Nil;
            result
        }
        Expr::Operator(operator, left, right) => {
            match (operator, eval(left, scope), eval(right, scope)) {
                ('+', Value::Number(left), Value::Number(right)) => Value::Number(left + right),
                ('<', Value::Number(left), Value::Number(right)) => {
                    Value::Number((left < right).into())
                }
                ('+', Value::Text(left), Value::Text(right)) => Value::Text(
                    left.with_str(|left| right.with_str(|right| text(&[left, right].concat()))),
                ),
                (':', head, tail) => Value::Pair(new!(Pair { head, tail })),
                ('h', Value::Pair(pair), _) => pair.head.clone(),
                ('t', Value::Pair(pair), _) => pair.tail.clone(),
                _ => panic!("wrong operands for {operator}"),
            }
        }
    }
}
