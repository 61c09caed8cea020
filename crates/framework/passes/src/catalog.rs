//! Making pipelines from text.

use gyre_ir_core::{Registry, did_you_mean, recursive};

use crate::options::{PipelineError, split_outside_brackets};
use crate::pass::PassDef;
use crate::pipeline::{Anchor, Pipeline};

/// How deeply a pipeline may nest.
const MAX_DEPTH: usize = 64;

/// The passes and the ops that a pipeline can name.
#[derive(Clone, Copy, Debug)]
pub struct Catalog<'a> {
    /// The passes.
    pub passes: &'a [&'static PassDef],
    /// The dialects.
    pub registry: &'a Registry,
}

impl Catalog<'_> {
    /// The pass of a name.
    ///
    /// # Errors
    /// If there is none.
    pub fn pass(&self, name: &str) -> Result<&'static PassDef, PipelineError> {
        self.passes.iter().copied().find(|def| def.name == name).ok_or_else(|| {
            let hint = did_you_mean(name, self.passes.iter().map(|def| def.name));
            PipelineError(format!("there is no pass '{name}'{hint}"))
        })
    }

    /// Adds a pass to a pipeline, by its name and the text of its options.
    ///
    /// # Errors
    /// If there is no such pass, or it refuses the options.
    pub fn add(
        &self,
        pipeline: &mut Pipeline,
        name: &str,
        options: &str,
    ) -> Result<(), PipelineError> {
        pipeline.create(self.registry, self.pass(name)?, options)
    }

    /// Reads a pipeline such as `builtin.module(func.func(canonicalize{top-down=false}), cse)`.
    ///
    /// # Errors
    /// If the text is malformed, names an unknown op or pass, or has options that a pass refuses.
    pub fn parse(&self, text: &str) -> Result<Pipeline, PipelineError> {
        self.nested(text.trim(), 0)?.ok_or_else(|| {
            PipelineError(format!(
                "a pipeline names the op that it runs on, as in 'builtin.module({text})'"
            ))
        })
    }

    /// Reads `op(steps)`, if that is the form of the text.
    #[recursive]
    fn nested(&self, text: &str, depth: usize) -> Result<Option<Pipeline>, PipelineError> {
        let Some((name, rest)) = text.split_once('(').filter(|(name, _)| !name.contains('{'))
        else {
            return Ok(None);
        };
        if depth == MAX_DEPTH {
            return Err(PipelineError(format!("a pipeline is limited to {MAX_DEPTH} levels")));
        }
        let mut pipeline = Pipeline::new(self.anchor(name.trim())?);
        for step in split_outside_brackets(closed(text, rest, ')')?, |c| c == ',') {
            match (self.nested(step, depth + 1)?, step.split_once('{')) {
                (Some(inner), _) => pipeline.nest(inner),
                (None, Some((name, rest))) => {
                    self.add(&mut pipeline, name.trim(), closed(step, rest, '}')?)?
                }
                (None, None) => self.add(&mut pipeline, step, "")?,
            }
        }
        Ok(Some(pipeline))
    }

    fn anchor(&self, name: &str) -> Result<Anchor, PipelineError> {
        match self.registry.op(name) {
            Some(kind) => Ok(Anchor::Kind(kind)),
            None if name == "any" => Ok(Anchor::Any),
            None => {
                let dialects = self.registry.dialects();
                let ops = dialects.iter().flat_map(|dialect| dialect.kinds());
                let hint = did_you_mean(name, ops.map(|kind| kind.name()));
                Err(PipelineError(format!("there is no op '{name}' to run passes on{hint}")))
            }
        }
    }
}

fn closed<'a>(whole: &str, rest: &'a str, close: char) -> Result<&'a str, PipelineError> {
    rest.strip_suffix(close)
        .ok_or_else(|| PipelineError(format!("'{whole}' must end with '{close}'")))
}
