//! A profile screen, ported line by line from Objective-C. The original is in the comments.
#![forbid(unsafe_code)]

use arc_runtime::prelude::*;

thread_local!(static LOG: Array<Text> = const { Array::new() });

fn log(line: impl AsRef<str>) {
    LOG.with(|lines| lines.push(Text::new(line.as_ref())));
}

// @interface View : NSObject
#[ownership]
#[derive(Default)]
struct View {
    name: &'static str,
    // @property (weak) View *superview;
    #[property(weak)]
    superview: Option<View>,
    // NSMutableArray<View *> *_subviews;
    subviews: Array<View>,
}

#[ownership]
impl View {
    // - (instancetype)initWithName:, as a subclass calls it on `super`
    fn fields(name: &'static str) -> Fields<Self> {
        Self { name, ..Default::default() }
    }

    // - (instancetype)initWithName:(const char *)name
    fn init_with_name(this: Allocated<Self>, name: &'static str) -> Strong<Self> {
        Allocated::init(this, Self::fields(name))
    }

    fn add_subview(&self, view: &Self) {
        self.subviews.push(view); // [_subviews addObject:view];
        view.set_superview(self); // view.superview = self;
    }

    // - (NSString *)description
    #[overridable]
    fn description(&self) -> String {
        self.name.into()
    }

    // - (void)draw
    fn draw(&self) {
        log(format!("draw {}", self.description()));
        // for (View *subview in _subviews) [subview draw];
        for subview in &self.subviews {
            subview.draw();
        }
    }

    // - (void)touchesEnded
    #[overridable]
    fn touches_ended(&self) {
        log(format!("{} ignores a touch", self.name));
    }

    fn dealloc(&self) {
        log(format!("dealloc View {}", self.name));
    }
}

// @interface Control : View
#[ownership(extends = View)]
struct Control {
    // @property BOOL enabled;
    #[var]
    enabled: bool,
    // @property NSUInteger tapCount;
    #[var]
    tap_count: u32,
}

#[ownership]
impl Control {
    fn fields(name: &'static str) -> Fields<Self> {
        // self = [super initWithName:name]; _enabled = YES;
        Self { enabled: true, tap_count: 0, ..View::fields(name) }
    }

    #[overrides]
    fn description(&self) -> String {
        format!("{}, tapped {}", super.description(), self.tap_count()) // [super description]
    }

    #[overrides]
    fn touches_ended(&self) {
        if self.enabled() {
            self.tap_count += 1; // _tapCount += 1;
            self.send_action();
        } else {
            super.touches_ended(); // [super touchesEnded];
        }
    }

    // - (void)sendAction
    #[overridable]
    fn send_action(&self) {
        log(format!("{} sends its action", self.name));
    }
}

// @protocol ButtonDelegate
#[ownership]
trait ButtonDelegate {
    fn button_was_tapped(&self, button: &Button);
}

// @interface Button : Control
#[ownership(extends = Control)]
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
        Self { title: None, delegate: None, ..Control::fields(name) }
    }

    #[overrides]
    fn description(&self) -> String {
        format!("[{}]", super.description())
    }

    #[overrides]
    fn send_action(&self) {
        super.send_action(); // [super sendAction];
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
    #[var]
    text: String,
}

#[ownership]
impl Copying for Title {
    fn copy(&self) -> Strong<Self> {
        Self { text: self.text() }
    }
}

#[ownership]
impl Title {
    fn dealloc(&self) {
        log(format!("dealloc Title {:?}", self.text()));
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

// An observer that the store does not keep alive.
#[ownership]
struct Observation {
    #[property(weak)]
    observer: Option<dyn StoreObserver>,
}

type Completion = Block<dyn Fn(&str)>;

#[ownership]
#[derive(Default)]
struct Store {
    observations: Array<Observation>,
    // @property (copy) void (^completion)(NSString *);
    #[property(copy)]
    completion: Option<Completion>,
}

#[ownership]
impl Store {
    // - (void)addObserver:(id<StoreObserver>)observer
    fn add_observer(&self, observer: &dyn StoreObserver) {
        self.observations.push(new!(Observation { observer: Some(observer.to_strong()) }));
    }

    // - (BOOL)saveName:(NSString *)name error:(NSError **)error
    fn save(&self, name: &str, #[__autoreleasing] error: &mut Option<Strong<Error>>) -> bool {
        if name.is_empty() {
            *error = Some(new!(Error { reason: "the name is empty" }));
            return false;
        }
        let observers: Vec<_> =
            self.observations.iter().filter_map(|each| each.observer()).collect();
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
        Self { view, save_button: None, store: store.to_strong() }
    }

    #[after_init]
    fn view_did_load(&self) {
        let button = Button::named("save");
        let title = new!(Title { text: "Save".into() });
        button.set_title(&title);
        title.set_text(title.text() + " (changed later)");
        button.set_delegate(self);
        self.view().add_subview(&button);
        self.save_button = button;

        self.store().add_observer(self);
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
        let title = button.title().map_or_default(|title| title.text());
        let superview = button.superview().map_or("nothing", |view| view.name);
        log(format!("{title:?} was tapped in {superview}"));
        // NSError *error; if (![self.store saveName:@"" error:&error]) ...
        let mut error = None;
        if !self.store().save("", &mut error) {
            log(format!("not saved: {}", error.map_or("", |error| error.reason)));
        }
        button.set_enabled(false); // button.enabled = NO;
    }
}

impl StoreObserver for Controller {
    fn store_did_change(&self) {
        log("the controller reloads");
    }
}

#[ownership]
fn run() -> Vec<String> {
    let store = Strong::<Store>::default();
    let controller = Controller::init_with_store(Controller::alloc(), &store);
    autoreleasepool!({
        let button = controller.save_button().expect("the root view owns it");
        button.touches_ended();
        button.touches_ended();
        controller.view().draw();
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
    LOG.with(Array::take).iter().map(ToString::to_string).collect()
}

fn main() {
    println!("{}", run().join("\n"));
}

#[test]
fn every_object_dies_once_and_in_order() {
    let expected = [
        r#"dealloc Title "Save (changed later)""#,
        "save sends its action",
        r#""Save" was tapped in root"#,
        "not saved: the name is empty",
        "save ignores a touch",
        "draw root",
        "draw [save, tapped 1]",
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
