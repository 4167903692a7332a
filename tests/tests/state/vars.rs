//! `#[var]`, `did_set` and `Default`.

use std::cell::Cell;
use std::ops::AddAssign;

use arc_runtime::prelude::*;
use arc_tests::panic_message;

/// The same tests for a confined and an atomic class.
macro_rules! suite {
    ($module:ident $($atomic:ident)?) => {
        mod $module {
            use super::*;

            mod library {
                use arc_runtime::prelude::*;

                #[ownership($($atomic)?)]
                #[derive(Default, Debug, PartialEq)]
                pub(super) struct View {
                    #[var]
                    pub(super) draws: u32,
                    #[var(did_set = title_changed)]
                    pub(super) title: String,
                    #[var(did_set = clamp)]
                    pub(super) alpha: i32,
                    #[var(readonly, getter = history)]
                    pub(super) log: String,
                    #[property(strong, did_set = next_changed)]
                    pub(super) next: Option<View>,
                    pub(super) subviews: Array<View>,
                }

                #[ownership]
                impl View {
                    fn title_changed(&self, old: String) {
                        self.log += &format!("{old}>{};", self.title());
                    }

                    fn clamp(&self, _: i32) {
                        if self.alpha() > 100 {
                            self.alpha = 100;
                        }
                    }

                    fn next_changed(&self, old: Option<Strong<Self>>) {
                        self.log += old.map_or("first;", |_| "again;");
                    }
                }
            }
            use library::View;

            #[ownership(extends = View, $($atomic)?)]
            #[derive(Default)]
            struct Button {
                #[var]
                r#type: Option<Strong<Self>>,
            }

            #[ownership]
            impl Button {
                fn press(&self) {
                    self.draws += 7;
                    self.draws *= self.draws();
                    self.draws -= 1;
                    self.draws /= 2;
                    self.draws %= 19;
                    self.draws <<= 3_u8;
                    self.draws >>= 1;
                    self.draws |= 3;
                    self.draws &= 14;
                    self.draws ^= 1;
                    self.title = "a".into();
                    self.title += "b";
                    self.alpha += 250;
                    self.next = Strong::<View>::default();
                    self.next = None;
                }

                fn counter(&self) -> impl Fn() + use<> {
                    capture!([weak self] || self.alpha += 1)
                }
            }

            #[ownership($($atomic)?)]
            #[derive(Default)]
            struct Holder<T> {
                #[var]
                value: T,
                #[var]
                count: u8,
            }

            #[ownership]
            impl<T: Clone + Send + Sync + 'static> Holder<T> {
                fn add<R: Clone>(&self, operand: R) where T: AddAssign<R> {
                    self.value += operand;
                }
            }

            #[test]
            fn every_operator_stores_and_a_base_class_hears_of_it() {
                let button = Strong::<Button>::default();
                button.press();
                assert_eq!((button.draws(), button.alpha()), (7, 100));
                assert_eq!(button.history(), ">a;a>ab;first;again;");
                button.set_alpha(5);
                button.counter()();
                assert_eq!(button.alpha(), 6);
                assert!(button.r#type().is_none());
            }

            #[test]
            fn a_literal_calls_no_did_set_and_defaults_the_rest() {
                let holder = new!(Holder::<String> { count: 3, ..Default::default() });
                assert_eq!((holder.value(), holder.count()), (String::new(), 3));
                let view = new!(View { title: "t".into(), ..Default::default() });
                assert_eq!((view.title(), view.history()), ("t".into(), String::new()));
                assert!(format!("{view:?}").starts_with("View { draws: 0, title: \"t\""));
                assert_ne!(view, Strong::default());
                let button = new!(Button { r#type: None, ..View { draws: 2, ..Default::default() } });
                assert_eq!(button.draws(), 2);
            }

            #[test]
            fn strings_are_appended_to() {
                let holder = Strong::<Holder<String>>::default();
                holder.add("a");
                let before = holder.value();
                holder.add("b");
                assert_eq!((before.as_str(), holder.value().as_str()), ("a", "ab"));
            }

            #[test]
            fn clone_drop_and_operators_may_come_back_to_the_field() {
                let holder = Strong::<Holder<Meddler>>::default();
                let meddle = || {
                    let holder = holder.clone();
                    MEDDLE.set(Some(Box::new(move || {
                        holder.set_value(Meddler(vec![holder.value().0.len() + 10]));
                    })));
                };
                holder.set_value(Meddler(vec![1, 2]));
                meddle();
                let copy = holder.value();
                assert_eq!((&copy.0, &holder.value().0), (&vec![1, 2], &vec![12]));
                meddle();
                holder.set_value(Meddler(vec![]));
                assert_eq!(holder.value().0, [10]);
                meddle();
                holder.add(3);
                assert_eq!(holder.value().0, [10, 3]);
            }

            #[test]
            fn an_operator_is_not_run_again_for_any_number_of_its_own_stores() {
                let [holder, other] = [(); 2].map(|()| Strong::<Holder<Meddler>>::default());
                for (own_stores, own_additions) in [(0, 0), (2, 0), (0, 2), (1, 1)] {
                    holder.set_value(Meddler(vec![1]));
                    let (same, other) = (holder.clone(), other.clone());
                    MEDDLE.set(Some(Box::new(move || {
                        other.add(0);
                        (0..own_stores).for_each(|_| same.set_value(Meddler(vec![])));
                        (0..own_additions).for_each(|_| same.add(0));
                    })));
                    holder.add(2);
                    assert_eq!(holder.value().0, [1, 2]);
                }
            }

            #[test]
            fn a_panic_in_an_operator_leaves_the_old_value() {
                let holder = new!(Holder::<u8> { value: 1, count: 0 });
                let meddler = Strong::<Holder<Meddler>>::default();
                MEDDLE.set(Some(Box::new(|| panic!("meddled"))));
                assert_eq!(panic_message(|| meddler.add(1)), "meddled");
                holder.add(1);
                meddler.add(2);
                assert_eq!((holder.value(), &meddler.value().0), (2, &vec![2]));
            }
        }
    };
}

suite!(confined);
suite!(atomic atomic);

thread_local!(static MEDDLE: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) });

/// Runs `MEDDLE` from its next clone or drop.
#[derive(Default)]
struct Meddler(Vec<usize>);

fn meddle() {
    if let Some(meddle) = MEDDLE.take() {
        meddle();
    }
}

impl Clone for Meddler {
    fn clone(&self) -> Self {
        meddle();
        Self(self.0.clone())
    }
}

impl Drop for Meddler {
    fn drop(&mut self) {
        meddle();
    }
}

impl AddAssign<usize> for Meddler {
    fn add_assign(&mut self, item: usize) {
        self.0.push(item);
    }
}

#[test]
fn a_copy_value_takes_the_room_of_a_cell() {
    #[derive(Clone, Copy)]
    struct Point(#[expect(dead_code, reason = "only its size matters")] [f32; 2]);
    #[ownership]
    struct WithVar {
        #[var]
        origin: Point,
    }
    #[ownership]
    struct WithCell {
        _origin: Cell<Point>,
    }
    assert_eq!(size_of::<WithVar>(), size_of::<WithCell>());
}

#[test]
fn fields_of_one_type_each_have_their_own_did_set() {
    #[ownership]
    #[derive(Default)]
    struct Size {
        #[var(did_set = widened)]
        width: u32,
        #[var(did_set = heightened)]
        height: u32,
        last_change: Cell<(&'static str, u32)>,
    }
    impl Size {
        fn widened(&self, old: u32) {
            self.last_change.set(("width", old));
        }
        fn heightened(&self, old: u32) {
            self.last_change.set(("height", old));
        }
    }
    let size: Strong<Size> = Strong::default();
    size.set_width(3);
    assert_eq!(size.last_change.get(), ("width", 0));
    size.set_height(4);
    size.set_height(5);
    assert_eq!(size.last_change.get(), ("height", 4));
}
