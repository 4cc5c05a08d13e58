//! A request's settings, declared once. The command line offers them as flags, an
//! experiment as keys, and Python as keywords. All hand in text, which is read here.

use std::any::Any;
use std::ffi::OsString;
use std::fmt::Display;
use std::marker::PhantomData;
use std::rc::Rc;

use serde::Serialize;

use super::argument::{Argument, read_agents, read_evaluations, texts};
use super::values::FromText;
use crate::agent::AgentSpec;
use crate::base::error::{Error, Result, message, setting};
use crate::board::Rules;
use crate::eval::Evaluation;
use crate::store::Destination;

/// A request, or a group of settings that several requests share.
pub trait HasSettings: Sized + 'static {
    /// Declares the settings, in the order in which they are read and shown in the help.
    fn declare(settings: &mut Settings<Self>);
}

/// The description of one setting, from which a front end makes its flag, key or keyword.
#[derive(Clone, Default, Serialize)]
pub struct Setting {
    pub name: &'static str,
    /// The name of the value in the help, such as `N`.
    pub placeholder: &'static str,
    pub help: String,
    pub form: Form,
    /// Another name for the flag; a single letter is its short form.
    pub alias: Option<&'static str>,
    /// The settings that conflict with this one.
    pub excludes: &'static [&'static str],
    /// The allowed values, or empty if the setting is not a choice of words.
    pub choices: &'static [&'static str],
    pub is_required: bool,
    /// Another setting that, on the command line, may be given in place of this required one.
    pub alternative: Option<&'static str>,
    /// Whether the setting is a positional argument.
    pub is_operand: bool,
    pub may_start_with_dash: bool,
    /// Whether the setting is unavailable as a key in an experiment file.
    pub is_flag_only: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Form {
    Switch,
    #[default]
    One,
    /// A list: separated by commas on the command line, and an array in an experiment file.
    Commas,
    /// The flag may be repeated.
    Repeated,
    /// Several words may follow the flag.
    Words,
}

/// Looks up the arguments given for a setting; `None` if it was not given.
pub type GivenArguments<'a> = &'a dyn Fn(&Setting) -> Option<Vec<Argument>>;
/// Stores a setting's arguments in a request.
type Reader = Box<dyn Fn(&mut dyn Any, &[Argument]) -> Result<()>>;

/// The settings of a request of type `R`.
pub struct Settings<R>(Declarations, PhantomData<R>);

/// Settings with the request's type erased, so that the code is compiled once for all commands.
#[derive(Default)]
struct Declarations(Vec<(Setting, Reader)>);

impl Declarations {
    #[inline(never)]
    fn add(&mut self, name: &'static str, placeholder: &'static str, read: Reader) -> &mut Setting {
        let setting = Setting { name, placeholder, form: Form::Repeated, ..Setting::default() };
        let at = self.0.len();
        self.0.push((setting, read));
        &mut self.0[at].0
    }

    /// Adds the settings of a group, which `field` finds in the request.
    #[inline(never)]
    fn add_group(&mut self, group: Self, field: Rc<Field>) {
        for (setting, read) in group.0 {
            let field = field.clone();
            self.0.push((setting, Box::new(move |request, all| read(field(request), all))));
        }
    }

    #[inline(never)]
    fn list(self) -> Vec<Setting> {
        self.0.into_iter().map(|(setting, _)| setting).collect()
    }

    #[inline(never)]
    fn read(self, given: GivenArguments, request: &mut dyn Any) -> Result<()> {
        for (own, read) in &self.0 {
            let Some(arguments) = given(own) else { continue };
            let mut others = self.0.iter().map(|(other, _)| other);
            if let Some(other) =
                others.find(|other| own.excludes.contains(&other.name) && given(other).is_some())
            {
                let cause =
                    message![setting(own.name), " cannot be used with ", setting(other.name)];
                return Err(Error::input(cause).fix("keep one").about(own.name));
            }
            read(request, &arguments).map_err(|error| error.about(own.name))?;
        }
        Ok(())
    }
}

type Field = dyn Fn(&mut dyn Any) -> &mut dyn Any;

fn downcast<R: 'static>(request: &mut dyn Any) -> &mut R {
    request.downcast_mut().expect("a reader is given the request that declared it")
}

impl<R: HasSettings> Settings<R> {
    #[inline(never)]
    fn declared() -> Declarations {
        let mut settings = Self(Declarations::default(), PhantomData);
        R::declare(&mut settings);
        settings.0
    }

    pub fn list() -> Vec<Setting> {
        Self::declared().list()
    }

    /// Builds a request from the `given` arguments, and refuses settings that conflict.
    #[inline(never)]
    pub fn read(given: GivenArguments) -> Result<R>
    where
        R: Default,
    {
        let mut request = R::default();
        Self::declared().read(given, &mut request)?;
        Ok(request)
    }

    /// Declares a repeatable setting, whose texts are passed to `read` together.
    pub fn list_of(
        &mut self,
        name: &'static str,
        placeholder: &'static str,
        read: impl Fn(&mut R, &[OsString]) -> Result<()> + 'static,
    ) -> &mut Setting {
        self.arguments(name, placeholder, move |request, all| read(request, &texts(all, name)?))
    }

    /// Declares a setting that takes objects as well as texts.
    pub fn arguments(
        &mut self,
        name: &'static str,
        placeholder: &'static str,
        read: impl Fn(&mut R, &[Argument]) -> Result<()> + 'static,
    ) -> &mut Setting {
        self.0.add(name, placeholder, Box::new(move |request, all| read(downcast(request), all)))
    }

    /// Declares a setting with one value, which `store` puts into the request.
    pub fn with<T: FromText>(
        &mut self,
        name: &'static str,
        placeholder: &'static str,
        store: impl Fn(&mut R, T) -> Result<()> + 'static,
    ) -> &mut Setting {
        let read =
            move |request: &mut R, all: &[Argument]| store(request, T::from_arguments(all, name)?);
        self.arguments(name, placeholder, read).form(Form::One)
    }

    /// Declares a setting that fills one field.
    pub fn value<T: FromText + 'static>(
        &mut self,
        name: &'static str,
        placeholder: &'static str,
        field: fn(&mut R) -> &mut T,
    ) -> &mut Setting {
        self.with(name, placeholder, move |request, value| {
            *field(request) = value;
            Ok(())
        })
    }

    pub fn switch(&mut self, name: &'static str, field: fn(&mut R) -> &mut bool) -> &mut Setting {
        self.value(name, "", field).form(Form::Switch)
    }

    /// Declares all the settings of a nested group, which is stored in `field`.
    pub fn group<G: HasSettings>(&mut self, field: fn(&mut R) -> &mut G) {
        self.0
            .add_group(Settings::<G>::declared(), Rc::new(move |request| field(downcast(request))));
    }

    /// Finds a declared setting, so that a command can adjust it.
    pub fn named(&mut self, name: &str) -> &mut Setting {
        let mut all = self.0.0.iter_mut().map(|(setting, _)| setting);
        all.find(|setting| setting.name == name).expect("the setting is declared")
    }

    pub fn without(&mut self, name: &str) {
        self.0.0.retain(|(setting, _)| setting.name != name);
    }

    pub fn game<T: FromText + 'static>(&mut self, field: fn(&mut R) -> &mut T) {
        let rules = Rules::default();
        self.value("game", "RULES", field)
            .help("The board: 3x3, 6x7 (Connect Four), 7x7, gomoku, 5x5:k=4, 4x5:gravity, 6x7:misere, ...")
            .default_text(format!("{}x{}", rules.rows(), rules.columns()));
    }

    pub fn seed<T: FromText + 'static>(&mut self, field: fn(&mut R) -> &mut T) {
        self.value("seed", "N", field).flag_only();
    }

    pub fn agents(&mut self, field: fn(&mut R) -> &mut Vec<AgentSpec>) -> &mut Setting {
        self.specs("agents", field)
            .help("One or more agents, such as ab:6,heuristic (see `ttt-lab list agents`)")
    }

    pub fn specs(
        &mut self,
        name: &'static str,
        field: fn(&mut R) -> &mut Vec<AgentSpec>,
    ) -> &mut Setting {
        let read = move |request: &mut R, arguments: &[Argument]| {
            read_agents(arguments, name).map(|specs| *field(request) = specs)
        };
        self.arguments(name, "SPEC,SPEC", read).form(Form::Words)
    }

    /// Declares a setting that takes exactly one agent.
    pub fn agent(&mut self, name: &'static str, store: fn(&mut R, AgentSpec)) -> &mut Setting {
        let read = move |request: &mut R, arguments: &[Argument]| {
            let [spec] = read_agents(arguments, name)?.try_into().map_err(|all: Vec<_>| {
                Error::input(message![setting(name), " is given ", all.len(), " agents"])
                    .fix("name one")
            })?;
            store(request, spec);
            Ok(())
        };
        self.arguments(name, "SPEC", read).form(Form::One)
    }

    pub fn evaluations(
        &mut self,
        name: &'static str,
        field: fn(&mut R) -> &mut Vec<Evaluation>,
    ) -> &mut Setting {
        self.arguments(name, "EVAL", move |request, arguments| {
            read_evaluations(arguments, name).map(|all| *field(request) = all)
        })
    }
}

/// A large board without gravity, used to quote board-dependent defaults in the help.
pub fn large_board() -> Rules {
    "gomoku".parse().expect("gomoku is a built-in board")
}

impl HasSettings for Destination {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("out", "DIR", |to| &mut to.path)
            .help("The run folder")
            .default_text(format!("a new one under {}", crate::store::DEFAULT_PARENT))
            .flag_only();
        settings
            .switch("force", |to| &mut to.force)
            .help("Replace a run that is already in the folder")
            .flag_only();
    }
}

/// Methods that each set one field of a [`Setting`].
macro_rules! setting_builders {
    ($($name:ident($($argument:ident: $kind:ty)?) => $field:ident = $value:expr;)*) => {$(
        pub fn $name(&mut self, $($argument: $kind)?) -> &mut Self {
            self.$field = $value;
            self
        }
    )*};
}

impl Setting {
    #[inline(never)]
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = help.into();
        self
    }

    /// Appends the default to the help, so it must follow [`help`](Self::help). Pass the value that
    /// the job uses, so that the two cannot differ.
    #[inline(never)]
    pub fn default_text(&mut self, default: impl Display) -> &mut Self {
        self.help += &format!(" [default: {default}]");
        self
    }

    setting_builders! {
        form(form: Form) => form = form;
        alias(alias: &'static str) => alias = Some(alias);
        excludes(names: &'static [&'static str]) => excludes = names;
        choices(words: &'static [&'static str]) => choices = words;
        required() => is_required = true;
        alternative(name: &'static str) => alternative = Some(name);
        operand() => is_operand = true;
        signed() => may_start_with_dash = true;
        flag_only() => is_flag_only = true;
    }
}
