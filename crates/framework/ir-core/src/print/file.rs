//! A whole program, or a whole op.

use std::fmt::{self, Display};
use std::io;

use super::aliases::{Aliases, Aliasing, Mention};
use super::names::Counters;
use super::{OpPrinter, PrintOptions, Printer};
use crate::ir::{Ir, Op};
use crate::program::{Program, Unit, map_in_parallel};

/// How many units each thread prints before their text is written out and freed.
const BATCH: usize = 3;

impl Op {
    /// The op and everything in it as text, without aliases. Values from outside it have no names.
    pub fn print(self, ir: &Ir, options: PrintOptions) -> String {
        let printer = Printer::new(ir, options, Aliasing::Inline);
        OpPrinter::new(printer, ir, self, &mut Counters::default()).whole(self).0.out
    }
}

impl Program {
    /// Writes the program's text. Units are printed in parallel.
    ///
    /// # Errors
    /// If writing fails.
    pub fn print(&self, options: PrintOptions, out: &mut dyn io::Write) -> io::Result<()> {
        let cx = &self.units()[0].ir;
        let mut aliases = Aliases::default();
        if cx.has_file_scoped_items() || options.locations {
            let mut text = Vec::new();
            let mentions = self.print_ops(options, Aliasing::Gather, &mut text)?;
            if mentions.is_empty() {
                out.write_all(&text)?;
            } else {
                drop(text);
                aliases = Aliases::new(cx, options, &mentions);
                let mut header = Printer::new(cx, options, Aliasing::Named(&aliases));
                aliases.print(&mut header, false);
                out.write_all(header.out.as_bytes())?;
                self.print_ops(options, Aliasing::Named(&aliases), out)?;
            }
        } else {
            self.print_ops(options, Aliasing::Inline, out)?;
        }
        let mut footer = Printer::new(cx, options, Aliasing::Named(&aliases));
        aliases.print(&mut footer, true);
        self.resources().print(&mut footer, aliases.resources(cx));
        out.write_all(footer.out.as_bytes())
    }

    /// Writes the top-level op, and returns what was gathered.
    fn print_ops(
        &self,
        options: PrintOptions,
        aliasing: Aliasing,
        out: &mut dyn io::Write,
    ) -> io::Result<Vec<Mention>> {
        let printer = |index: usize, counters: &mut Counters| {
            let Unit { ir, root } = &self.units()[index];
            (OpPrinter::new(Printer::new(ir, options, aliasing), ir, *root, counters), *root)
        };
        // Generic names are unique in the file and count up from its end.
        let mut counters = vec![Counters::default(); self.units().len()];
        for index in (1..counters.len()).rev().filter(|_| options.generic) {
            counters[index - 1] = counters[index];
            printer(index, &mut counters[index - 1]);
        }
        let (first, root) = printer(0, &mut counters[0]);
        let (Printer { out: first, mentions: own, .. }, body_end) = first.whole(root);
        let mut parts = own.split(|&mention| mention == Mention::EndOfBody);
        let mut mentions = parts.next().unwrap_or_default().to_vec();
        out.write_all(&first.as_bytes()[..body_end])?;
        let print_batch = |batch: &[(usize, Counters)]| {
            map_in_parallel(batch.to_vec(), |(index, mut counters)| {
                let (printer, root) = printer(index, &mut counters);
                let Printer { out, mentions, .. } = printer.body(root);
                (out, mentions)
            })
        };
        let others = Vec::from_iter(counters.into_iter().enumerate().skip(1));
        let threads = if others.is_empty() { 1 } else { rayon::current_num_threads() };
        let mut batches = others.chunks(BATCH * threads);
        let mut ready = batches.next().map(print_batch).unwrap_or_default();
        while !ready.is_empty() {
            // The other threads print the next batch while this one waits for the system.
            let (bodies, next) = (std::mem::take(&mut ready), batches.next());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| ready = next.map(print_batch).unwrap_or_default());
                bodies.into_iter().try_for_each(|(text, mentioned)| {
                    mentions.extend(mentioned);
                    out.write_all(text.as_bytes())
                })
            })?;
        }
        mentions.extend(parts.flatten());
        out.write_all(&first.as_bytes()[body_end..])?;
        out.write_all(b"\n").map(|()| mentions)
    }

    /// The program's text.
    ///
    /// # Panics
    /// An op's own syntax may panic if the op is invalid. [`PrintOptions::GENERIC`] is safe then.
    pub fn to_text(&self, options: PrintOptions) -> String {
        let mut text = Vec::new();
        self.print(options, &mut text).expect("writing to memory doesn't fail");
        String::from_utf8(text).expect("the printer writes text")
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_text(PrintOptions::default()))
    }
}
