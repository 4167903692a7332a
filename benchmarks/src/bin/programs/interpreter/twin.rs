//! The interpreter on `Rc`.

#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::cell::RefCell;
use std::rc::Rc;

enum Expr {
    Number(i64),
    Text(Rc<str>),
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
    Text(Rc<str>),
    Pair(Rc<Pair>),
    Closure(Rc<Closure>),
    Native(Rc<dyn Fn(Value) -> Value>),
}

struct Pair {
    head: Value,
    tail: Value,
}

type Code = Rc<Expr>;

struct Closure {
    parameter: char,
    body: Code,
    scope: Rc<Scope>,
}

struct Scope {
    name: char,
    value: RefCell<Value>,
    parent: Option<Rc<Scope>>,
}

fn code(expr: Expr) -> Code {
    Rc::new(expr)
}

fn native(function: impl Fn(Value) -> Value + 'static) -> Value {
    Value::Native(Rc::new(function))
}

fn text(text: &str) -> Rc<str> {
    text.into()
}

fn bind(parent: Option<&Rc<Scope>>, name: char, value: Value) -> Rc<Scope> {
    Rc::new(Scope { name, value: RefCell::new(value), parent: parent.cloned() })
}

fn look_up(mut scope: &Rc<Scope>, name: char) -> Value {
    while scope.name != name {
        scope = scope.parent.as_ref().expect("the variable is bound");
    }
    scope.value.borrow().clone()
}

fn eval(code: &Code, scope: &Rc<Scope>) -> Value {
    match &**code {
        Expr::Number(number) => Value::Number(*number),
        Expr::Text(text) => Value::Text(text.clone()),
        Expr::Nil => Value::Nil,
        Expr::Variable(name) => look_up(scope, *name),
        Expr::Lambda(parameter, body) => {
            let (body, scope) = (body.clone(), scope.clone());
            Value::Closure(Rc::new(Closure { parameter: *parameter, body, scope }))
        }
        Expr::Call(callee, argument) => match (eval(callee, scope), eval(argument, scope)) {
            (Value::Closure(closure), argument) => {
                eval(&closure.body, &bind(Some(&closure.scope), closure.parameter, argument))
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
                ('+', Value::Text(left), Value::Text(right)) => {
                    Value::Text(text(&[&*left, &*right].concat()))
                }
                (':', head, tail) => Value::Pair(Rc::new(Pair { head, tail })),
                ('h', Value::Pair(pair), _) => pair.head.clone(),
                ('t', Value::Pair(pair), _) => pair.tail.clone(),
                _ => panic!("wrong operands for {operator}"),
            }
        }
    }
}
