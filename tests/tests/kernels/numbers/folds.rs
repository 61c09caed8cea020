//! The ops of a table, folded. Nothing is executed, so this can afford many rows.

use gyre_ir_core::{Context, Function, Program, Source, Unit};
use gyre_passes::Catalog;

use super::table::{Form, Row, Table, to_bits};

impl Table<'_> {
    /// The result of each op for each row, where `--canonicalize` works it out.
    pub fn fold(&self, rows: &[Row]) -> Vec<Vec<Option<u64>>> {
        assert_eq!(self.form, Form::Scalars);
        let text = String::from_iter(rows.iter().enumerate().map(|(n, row)| self.function(n, row)));
        let (cx, source) = (Context::new(gyre_compiler::registry()), Source::new("t.mlir", text));
        let catalog = Catalog { passes: &gyre_compiler::passes(), registry: cx.registry() };
        let mut program = Program::read(&cx, &source, Default::default()).unwrap();
        catalog.parse("any(canonicalize)").unwrap().run(&mut program, &()).unwrap();

        let Unit { ir, root } = program.join();
        let mut results = vec![Vec::new(); self.ops.len()];
        for function in root.walk(ir).filter_map(|op| op.get::<Function>(ir)) {
            let end = function.entry(ir).unwrap().last(ir).unwrap();
            for (all, value) in results.iter_mut().zip(end.operands(ir)) {
                all.push(value.constant(ir).and_then(|it| it.as_int(ir)).map(|it| it.unsigned()));
            }
        }
        let folded = results.iter().flatten().flatten().count();
        let all = rows.len() * self.ops.len();
        assert!(2 * folded > all, "only {folded} of {all} ops on {} are folded", self.operand);
        results
    }

    fn function(&self, number: usize, &[a, b, c]: &Row) -> String {
        let constant = |(name, bits): (&str, u64)| {
            let value = if self.operand == "index" { i64::from(bits as i32) } else { bits as i64 };
            format!("%{name}_bits = arith.constant {value} : <W>\n")
        };
        let mut body = [("a", a), ("b", b), ("c", c), ("top", 0)].map(constant).concat();
        body += &self.operands();
        let mut results = Vec::new();
        for (k, op) in self.ops.iter().enumerate() {
            let (widen, bits) = match &*op.result {
                "index" => ("%rbits = arith.index_cast %r : index to i32".to_owned(), "%rbits"),
                other => to_bits(other),
            };
            let own = format!("%r{k}_");
            body += &format!("{}\n{widen}\n", op.text).replace("%r", &own);
            let ty = if op.result == "index" { "i32" } else { "<W>" };
            results.push((bits.replace("%r", &own), ty));
        }
        let (values, types): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let (values, types) = (values.join(", "), types.join(", "));
        self.with_types(format!(
            "func.func @row{number}() -> ({types}) {{\n{body}return {values} : {types}\n}}\n"
        ))
    }
}
