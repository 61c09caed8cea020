//! What goes to standard error: errors, for people or for editors, and logs.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use gyre_ir_core::report::{Finding, Message, Report};
use serde_json::{Value, json};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(clap::Args)]
#[command(next_help_heading = "Messages")]
pub struct TerminalFlags {
    /// How errors are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    error_format: ErrorFormat,
    /// When errors have colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ErrorFormat {
    /// FILE:LINE:COL: error: cause, with the source line
    Human,
    /// One object on a line for each error
    Json,
}

impl TerminalFlags {
    pub fn show(&self, report: &Report) {
        self.show_with(report, |_| {});
    }

    /// Says something that is no error, in one line.
    pub fn remark(&self, message: &Message) {
        _ = match self.error_format {
            ErrorFormat::Human => writeln!(io::stderr(), "{}", message.as_note()),
            ErrorFormat::Json => writeln!(io::stderr(), "{}", message_json("note", message)),
        };
    }

    /// As [`TerminalFlags::show`], with more keys in each object of JSON.
    pub fn show_with(&self, report: &Report, add_keys: impl Fn(&mut Value)) {
        let has_colour = match self.color {
            clap::ColorChoice::Auto => AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            chosen => chosen == clap::ColorChoice::Always,
        };
        _ = match self.error_format {
            ErrorFormat::Human if has_colour => {
                AutoStream::always(io::stderr()).write_all(format!("{report:#}").as_bytes())
            }
            ErrorFormat::Human => io::stderr().write_all(report.to_string().as_bytes()),
            ErrorFormat::Json => {
                let lines = report.errors.iter().map(error_json).map(|mut object| {
                    add_keys(&mut object);
                    format!("{object}\n")
                });
                io::stderr().write_all(String::from_iter(lines).as_bytes())
            }
        };
    }
}

fn error_json(error: &Finding) -> Value {
    let mut object = message_json("error", &error.cause);
    object["notes"] = error.notes.iter().map(|note| message_json("note", note)).collect();
    object["rendered"] = error.to_string().into();
    object
}

fn message_json(level: &str, Message { text, place }: &Message) -> Value {
    let place = place.as_ref();
    json!({
        "level": level,
        "message": text,
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.position.line),
        "column": place.map(|place| place.position.column),
        "end_column": place.map(|place| place.end_column()),
    })
}

/// `RUST_LOG=info` shows the steps, and `gyre_dialect_conversion=debug` the legalization tree.
pub fn start_logging() {
    if let Some(targets) =
        std::env::var("RUST_LOG").ok().and_then(|text| text.parse::<Targets>().ok())
    {
        let lines = tracing_subscriber::fmt::layer().without_time().with_writer(io::stderr);
        tracing_subscriber::registry().with(lines.with_target(false)).with(targets).init();
    }
}
