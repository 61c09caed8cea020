//! A whole program, or a whole op.

use std::fmt::{self, Display};
use std::io;

use super::names::Counters;
use super::{OpPrinter, PrintOptions};
use crate::ir::{Ir, Op};
use crate::program::{Program, Unit, map_in_parallel};

/// How many units are printed before their text is written out and freed.
const BATCH: usize = 16;

impl Op {
    /// The op and everything in it as text. Values from outside it have no names.
    pub fn print(self, ir: &Ir, options: PrintOptions) -> String {
        OpPrinter::new(ir, self, options, &mut Counters::default()).whole(self).0
    }
}

impl Program {
    /// Writes the program's text. Units are printed in parallel.
    pub fn print(&self, options: PrintOptions, out: &mut dyn io::Write) -> io::Result<()> {
        // Generic names are unique in the file and count up from its end.
        let mut counters = vec![Counters::default(); self.units().len()];
        for index in (1..counters.len()).rev().filter(|_| options.generic) {
            let Unit { ir, root } = &self.units()[index];
            counters[index - 1] = counters[index];
            OpPrinter::new(ir, *root, options, &mut counters[index - 1]);
        }
        let units = Vec::from_iter(self.units().iter().zip(counters));
        let ((Unit { ir, root }, mut counters), rest) = (units[0], &units[1..]);
        let (first, body_end) = OpPrinter::new(ir, *root, options, &mut counters).whole(*root);
        out.write_all(&first.as_bytes()[..body_end])?;
        for batch in rest.chunks(BATCH) {
            let texts = map_in_parallel(batch.to_vec(), |(Unit { ir, root }, mut counters)| {
                OpPrinter::new(ir, *root, options, &mut counters).body(*root)
            });
            texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
        }
        out.write_all(&first.as_bytes()[body_end..])?;
        out.write_all(b"\n")
    }

    /// The program's text.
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
