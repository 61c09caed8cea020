//! One flag per pass, and `--pass-pipeline`.

use std::fmt::Write;

use clap::{Arg, ArgAction, ArgMatches, Command};
use gyre_passes::{Anchor, Catalog, OptionDef, PassDef, Pipeline, PipelineError};

const PIPELINE: &str = "pass-pipeline";

pub enum PassFlags {
    Pipeline(String),
    /// The name and the options of each pass, in the order of the command line.
    List(Vec<(&'static str, String)>),
}

impl PassFlags {
    pub fn pipeline(&self, catalog: Catalog) -> Result<Pipeline, PipelineError> {
        let passes = match self {
            Self::Pipeline(text) => return catalog.parse(text),
            Self::List(passes) => passes,
        };
        let mut pipeline = Pipeline::new(Anchor::Any);
        for (name, options) in passes {
            catalog.add(&mut pipeline, name, options)?;
        }
        Ok(pipeline)
    }
}

fn flag(pass: &PassDef) -> Arg {
    let mut help = pass.summary.to_owned();
    for OptionDef(name, summary) in pass.options {
        _ = write!(help, "\n  {name}: {summary}");
    }
    Arg::new(pass.name)
        .long(pass.name)
        .help_heading("Passes")
        .help(pass.summary)
        .long_help(help)
        .value_name("OPTIONS")
        .action(ArgAction::Append)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("")
        .conflicts_with(PIPELINE)
}

impl clap::Args for PassFlags {
    fn augment_args(command: Command) -> Command {
        let pipeline = Arg::new(PIPELINE).long(PIPELINE).short('p').value_name("PIPELINE").help(
            "Nested passes, as in 'builtin.module(func.func(canonicalize{top-down=0}), cse)'",
        );
        command.arg(pipeline).args(gyre_compiler::passes().into_iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PassFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        if let Some(text) = matches.get_one::<String>(PIPELINE) {
            return Ok(Self::Pipeline(text.clone()));
        }
        let mut uses = Vec::new();
        for PassDef { name, .. } in gyre_compiler::passes() {
            let positions = matches.indices_of(name).into_iter().flatten();
            let options = matches.get_many::<String>(name).into_iter().flatten();
            uses.extend(
                positions.zip(options).map(|(position, options)| (position, *name, options)),
            );
        }
        uses.sort();
        Ok(Self::List(uses.into_iter().map(|(_, name, options)| (name, options.clone())).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
