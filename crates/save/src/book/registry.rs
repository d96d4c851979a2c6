//! The bodies that a scheduler can save, by name and by type.

use super::link::{BodyType, Packed};
use crate::format::id::IdMap;
use crate::format::line::Site;
use crate::format::value::Data;
use rustc_hash::FxHashMap;
use skipbeat::Error;
use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;

/// What a saved body returns: [`Data`], or a `Result` of data and [`Error`]. The compiler infers `M`.
#[diagnostic::on_unimplemented(
    message = "a saved body cannot return `{Self}`",
    note = "return serde data, or a `Result` of serde data and `skipbeat::Error`"
)]
pub trait Returned<M>: sealed::Sealed<M> + 'static {
    /// What its handle gives.
    type Value: Data;

    #[doc(hidden)]
    fn into_result(self) -> Result<Self::Value, Error>;
}

mod sealed {
    pub trait Sealed<M> {}

    #[derive(Debug)]
    pub struct Plain;

    #[derive(Debug)]
    pub struct Fallible;

    impl<T> Sealed<Plain> for T {}

    impl<T> Sealed<Fallible> for T {}
}

impl<T: Data + 'static> Returned<sealed::Plain> for T {
    type Value = T;

    fn into_result(self) -> Result<T, Error> {
        Ok(self)
    }
}

impl<T: Data + 'static> Returned<sealed::Fallible> for Result<T, Error> {
    type Value = T;

    fn into_result(self) -> Self {
        self
    }
}

pub(crate) type Body = Pin<Box<dyn Future<Output = Result<Packed, Error>>>>;

type Make = dyn Fn(&Packed) -> Option<Body>;

/// As [`Packed::adopt`].
type Adopt = fn(&mut Packed, Option<&IdMap>) -> bool;
/// Gives today's argument for that of an earlier version. `None` if it is not of that version's type.
type Convert = dyn Fn(Packed, Option<&IdMap>) -> Option<Packed>;

pub(crate) struct Registered {
    pub(crate) name: String,
    version: Cell<Option<u32>>,
    /// For a body's further names, its first. They share its version and its converters.
    first: Option<Rc<Registered>>,
    converters: RefCell<Vec<(u32, Rc<Convert>)>>,
    argument: (TypeId, &'static str),
    pub(crate) site: Site,
    pub(crate) body: BodyType,
    /// Its place among the registered.
    pub(crate) number: usize,
    /// Runs none of the body's code. `None` if the arguments are not of its type.
    pub(crate) make: Box<Make>,
    pub(crate) adopt_arguments: Adopt,
    pub(crate) adopt_result: Adopt,
}

impl Registered {
    pub(crate) fn version(&self) -> u32 {
        self.version.get().or_else(|| self.first.as_ref()?.version.get()).unwrap_or(0)
    }

    /// What reads the argument of a coroutine that was saved under `version`.
    pub(crate) fn converter(&self, version: u32) -> Option<Rc<Convert>> {
        let own = self.converters.borrow().iter().rfind(|(from, _)| *from == version).map(|(_, own)| Rc::clone(own));
        own.or_else(|| self.first.as_ref()?.converter(version))
    }
}

/// An extension of the scheduler.
#[derive(Default)]
pub(crate) struct Registry {
    retired: RefCell<HashSet<String>>,
    by_name: RefCell<HashMap<String, Rc<Registered>>>,
    /// The first name of each.
    by_type: RefCell<FxHashMap<TypeId, Rc<Registered>>>,
}

impl Registry {
    #[track_caller]
    pub(crate) fn register<K, A, F, B, M>(
        &self,
        name: &str,
        body: F,
        co: impl Fn() -> K + Copy + 'static,
    ) -> Registration
    where
        K: 'static,
        A: Data + 'static,
        F: Fn(K, A) -> B + Copy + 'static,
        B: Future<Output: Returned<M>> + 'static,
    {
        assert!(!self.is_retired(name), "`{name}` is retired, so no body can have that name");
        let body_type = BodyType::of::<F>();
        if let Some(known) = self.named(name) {
            let (site, other) = (known.site, known.body.name);
            assert!(known.body.id == body_type.id, "`{name}` is already the name of `{other}`, registered at {site}");
            return Registration(known);
        }
        let make = move |arguments: &Packed| -> Option<Body> {
            let arguments: A = arguments.read()?;
            Some(Box::pin(async move { pack(body(co(), arguments).await.into_result()?) }))
        };
        let registered = Rc::new(Registered {
            name: name.to_owned(),
            version: Cell::new(None),
            first: self.of(body_type),
            converters: RefCell::default(),
            argument: (TypeId::of::<A>(), type_name::<A>()),
            site: Location::caller(),
            body: body_type,
            number: self.len(),
            make: Box::new(make),
            adopt_arguments: Packed::adopt::<A>,
            adopt_result: Packed::adopt::<<B::Output as Returned<M>>::Value>,
        });
        self.by_type.borrow_mut().entry(body_type.id).or_insert_with(|| Rc::clone(&registered));
        self.by_name.borrow_mut().insert(name.to_owned(), Rc::clone(&registered));
        Registration(registered)
    }

    #[track_caller]
    pub(crate) fn retire(&self, name: &str) {
        if let Some(known) = self.named(name) {
            panic!("`{name}` cannot be retired: it is registered at {}", known.site);
        }
        self.retired.borrow_mut().insert(name.to_owned());
    }

    pub(crate) fn is_retired(&self, name: &str) -> bool {
        self.retired.borrow().contains(name)
    }

    pub(crate) fn len(&self) -> usize {
        self.by_name.borrow().len()
    }

    pub(crate) fn named(&self, name: &str) -> Option<Rc<Registered>> {
        self.by_name.borrow().get(name).cloned()
    }

    pub(crate) fn of(&self, body: BodyType) -> Option<Rc<Registered>> {
        self.by_type.borrow().get(&body.id).cloned()
    }
}

fn pack<T: Data>(value: T) -> Result<Packed, Error> {
    Packed::of(&value).map_err(|unfit| Error::new(format!("its result, a `{}`, {}", type_name::<T>(), unfit.words())))
}

/// A body that has just been registered.
pub struct Registration(Rc<Registered>);

impl Registration {
    /// Has a coroutine that was saved under `version` go on, with the argument that `convert` makes of its old one. Its
    /// journal is kept, so the body must still match that. Give one for each earlier version, and then today's
    /// [`version`](Self::version).
    ///
    /// ```
    /// use skipbeat_save::{SavedCo, Saving};
    ///
    /// async fn quest(co: SavedCo, (reward, days): (u32, u8)) {}
    ///
    /// let mut scheduler = skipbeat::Scheduler::<()>::new();
    /// scheduler.register("quest", quest).converting(0, |reward: u32| (reward, 7u8)).version(1);
    /// ```
    ///
    /// # Panics
    /// If `New` is not the type of the body's argument.
    #[must_use = "a converter is for an earlier version: give today's with `.version(..)`"]
    #[track_caller]
    pub fn converting<Old: Data, New: Data + 'static>(
        self,
        version: u32,
        convert: impl Fn(Old) -> New + 'static,
    ) -> Self {
        let (Registered { name, argument: (wanted, wanted_name), .. }, given) = (&*self.0, type_name::<New>());
        assert!(
            *wanted == TypeId::of::<New>(),
            "`{name}` takes a `{wanted_name}`, but its converter gives a `{given}`"
        );
        let convert = move |mut old: Packed, map: Option<&IdMap>| {
            old.adopt::<Old>(map).then_some(())?;
            Packed::of(&convert(old.read()?)).ok()
        };
        self.0.converters.borrow_mut().push((version, Rc::new(convert)));
        self
    }

    /// Sets the body's version, which is 0 at first. Raise it for an edit that a replay cannot see.
    ///
    /// A coroutine that was saved under another version is a mismatch, and the result of one that had ended is lost,
    /// unless there is a [converter](Self::converting). The body's later names have this version too, unless they are
    /// given their own.
    pub fn version(self, version: u32) {
        self.0.version.set(Some(version));
    }
}

impl fmt::Debug for Registration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registration").field("name", &self.0.name).field("version", &self.0.version()).finish()
    }
}
