//! A profile screen, ported line by line from Objective-C. The original is in the comments.
#![forbid(unsafe_code)]

use std::cell::RefCell;

use arc_runtime::prelude::*;

thread_local!(static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

fn log(line: impl Into<String>) {
    LOG.with_borrow_mut(|lines| lines.push(line.into()));
}

// @interface View : NSObject
#[ownership]
struct View {
    name: &'static str,
    // @property (weak, readonly) View *superview;
    #[property(weak, readonly)]
    superview: Option<View>,
    // NSMutableArray<View *> *_subviews;
    subviews: RefCell<Vec<Strong<View>>>,
}

#[ownership]
impl View {
    // - (instancetype)initWithName:, as a subclass calls it on `super`
    fn fields(name: &'static str) -> Fields<Self> {
        Self { name, superview: None, subviews: RefCell::default() }
    }

    // - (instancetype)initWithName:(const char *)name
    fn init_with_name(this: Allocated<Self>, name: &'static str) -> Strong<Self> {
        Allocated::init(this, Self::fields(name))
    }

    fn add_subview(&self, view: &Self) {
        self.subviews.borrow_mut().push(view.to_strong());
        view.did_move_to(self);
    }

    fn did_move_to(&self, superview: &Self) {
        self.superview = superview; // _superview = superview;
    }

    fn dealloc(&self) {
        log(format!("dealloc View {}", self.name));
    }
}

// @protocol ButtonDelegate
#[ownership]
trait ButtonDelegate {
    fn button_was_tapped(&self, button: &Button);
}

// @interface Button : View
#[ownership(extends = View)]
struct Button {
    // @property (copy) Title *title;
    #[property(copy)]
    title: Option<Title>,
    // @property (weak) id<ButtonDelegate> delegate;
    #[property(weak)]
    delegate: Option<dyn ButtonDelegate>,
}

#[ownership]
impl Button {
    // + (instancetype)buttonNamed:, which returns +0
    fn named(name: &'static str) -> Strong<Self> {
        Self { title: None, delegate: None, ..View::fields(name) }
    }

    fn tap(&self) {
        // [self.delegate buttonWasTapped:self];
        if let Some(delegate) = self.delegate() {
            delegate.button_was_tapped(self);
        }
    }

    fn dealloc(&self) {
        log(format!("dealloc Button {}", self.name));
    }
}

// A mutable string, which is why a button copies its title.
#[ownership]
struct Title {
    text: RefCell<String>,
}

#[ownership]
impl Copying for Title {
    fn copy(&self) -> Strong<Self> {
        Self { text: self.text.clone() }
    }
}

#[ownership]
impl Title {
    fn dealloc(&self) {
        log(format!("dealloc Title {:?}", self.text.borrow()));
    }
}

// NSError
#[ownership]
struct Error {
    reason: &'static str,
}

#[ownership]
impl Error {
    fn dealloc(&self) {
        log("dealloc Error");
    }
}

// @protocol StoreObserver
#[ownership]
trait StoreObserver {
    fn store_did_change(&self);
}

type Completion = Block<dyn Fn(&str)>;

#[ownership]
struct Store {
    // [NSHashTable weakObjectsHashTable]
    observers: RefCell<WeakSet<dyn StoreObserver>>,
    // @property (copy) void (^completion)(NSString *);
    #[property(copy)]
    completion: Option<Completion>,
}

#[ownership]
impl Store {
    // - (BOOL)saveName:(NSString *)name error:(NSError **)error
    fn save(&self, name: &str, #[__autoreleasing] error: &mut Option<Strong<Error>>) -> bool {
        if name.is_empty() {
            *error = Some(new!(Error { reason: "the name is empty" }));
            return false;
        }
        let observers = self.observers.borrow().to_vec();
        log(format!("saved {name}, with {} observing", observers.len()));
        for observer in observers {
            observer.store_did_change();
        }
        true
    }

    fn finish_loading(&self, name: &str) {
        if let Some(completion) = self.completion() {
            completion(name);
        }
    }

    fn dealloc(&self) {
        log("dealloc Store");
    }
}

#[ownership]
struct Controller {
    #[property(strong, readonly)]
    view: View,
    #[property(weak)]
    save_button: Option<Button>,
    #[property(strong)]
    store: Store,
}

#[ownership]
impl Controller {
    fn init_with_store(this: Allocated<Self>, store: &Store) -> Strong<Self> {
        // [[View alloc] initWithName:"root"]
        let view = View::init_with_name(View::alloc(), "root");
        let this = Self { view, save_button: None, store: store.to_strong() };
        this.view_did_load();
        this
    }

    fn view_did_load(&self) {
        let button = Button::named("save");
        let title = new!(Title { text: RefCell::new("Save".into()) });
        button.set_title(&title);
        title.text.borrow_mut().push_str(" (changed later)");
        button.set_delegate(self);
        self.view().add_subview(&button);
        self.save_button = button;

        self.store().observers.borrow_mut().insert(self);
        // __weak typeof(self) weakSelf = self;
        // self.store.completion = ^(NSString *name) { [weakSelf show:name]; };
        self.store().set_completion(Block::new(capture!([weak(self)], |name: &str| {
            log(format!("{} shows {name}", self.view().name));
        })));
    }

    fn dealloc(&self) {
        log("dealloc Controller");
    }
}

#[ownership]
impl ButtonDelegate for Controller {
    fn button_was_tapped(&self, button: &Button) {
        let title = button.title().map(|title| title.text.borrow().clone()).unwrap_or_default();
        let superview = button.superview().map_or("nothing", |view| view.name);
        log(format!("{title:?} was tapped in {superview}"));
        // NSError *error; if (![self.store saveName:@"" error:&error]) ...
        let mut error = None;
        if !self.store().save("", &mut error) {
            log(format!("not saved: {}", error.map_or("", |error| error.reason)));
        }
    }
}

impl StoreObserver for Controller {
    fn store_did_change(&self) {
        log("the controller reloads");
    }
}

#[ownership]
fn run() -> Vec<String> {
    let store = new!(Store { observers: RefCell::default(), completion: None });
    let controller = Controller::init_with_store(Controller::alloc(), &store);
    autoreleasepool!({
        controller.save_button().inspect(|button| button.tap());
        log("-- the event ends");
    });
    let deliver = |name| {
        store.finish_loading(name);
        store.save(name, &mut None);
    };
    deliver("Ann");
    log("-- the screen closes");
    drop(controller);
    deliver("Bob");
    drop(store);
    LOG.take()
}

fn main() {
    println!("{}", run().join("\n"));
}

#[test]
fn every_object_dies_once_and_in_order() {
    let expected = [
        r#"dealloc Title "Save (changed later)""#,
        r#""Save" was tapped in root"#,
        "not saved: the name is empty",
        "-- the event ends",
        "dealloc Error",
        "root shows Ann",
        "saved Ann, with 1 observing",
        "the controller reloads",
        "-- the screen closes",
        "dealloc Controller",
        "dealloc View root",
        "dealloc Button save",
        "dealloc View save",
        r#"dealloc Title "Save""#,
        "saved Bob, with 0 observing",
        "dealloc Store",
    ];
    assert_eq!(run(), expected);
}
