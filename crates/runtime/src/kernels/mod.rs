//! The kernels of a program, and their binaries for one device.

mod arguments;
mod library;
mod outline;
mod source;
mod subgroups;
mod variant;

use std::sync::Arc;

use gyre_compiler::offload::remarks;
use gyre_gpu::{Func, LaunchFunc, Module, host_ops};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::report::Message;
use gyre_ir_core::{Function, Ir, Loc, Name, Op};
use gyre_outline_kernels::reached_symbols;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

pub(crate) use self::library::{Compiled, Library};
pub(crate) use self::outline::outline_launches;
pub(crate) use self::source::Source;
pub(crate) use self::subgroups::depends_on_size;
pub(crate) use self::variant::Variant;

/// The kernels that one function may launch.
#[derive(Default)]
pub(crate) struct Kernels {
    named: HashMap<Op, Named>,
    /// The bulk work that the function reaches and that has become no kernel.
    pub on_host: Vec<Message>,
}

/// A kernel of the program. Those that differ only in their names share one source.
pub(crate) struct Named {
    pub name: Name,
    pub loc: Loc,
    pub source: Arc<Source>,
}

/// The kernels that are outlined from one function share a name, and their modules add a number.
fn display_name(ir: &Ir, kernel: Func) -> Name {
    let own = kernel.sym_name(ir);
    let module = kernel.parent(ir).and_then(|module| module.symbol_name(ir));
    let is_numbered = |module: &Name| {
        let (stem, number) = module.as_str(ir).rsplit_once('_').unwrap_or_default();
        stem == own.as_str(ir) && number.parse::<u32>().is_ok()
    };
    module.filter(is_numbered).unwrap_or(own)
}

impl Kernels {
    /// Also compiles the variants that the launches will need, as far as those can be foreseen.
    pub fn new(library: &Library, ir: &Ir, function: Function) -> Self {
        let mut tables = Tables { ir, tables: HashMap::new() };
        let reached = tables.reached(function);
        let launches = tables.launches(&reached);
        let on_host = reached.iter().flat_map(|&symbol| remarks(ir, symbol)).collect();
        let distinct = HashMap::<Op, Func>::from_iter(launches.iter().map(|it| (*it.1, it.1)));
        let named = Vec::from_iter(distinct).into_par_iter().map(|(op, kernel)| {
            let source = library.intern(Source::new(ir, kernel, tables.around(op)));
            (op, Named { name: display_name(ir, kernel), loc: op.loc(ir), source })
        });
        let kernels = Self { named: HashMap::from_iter(named.collect::<Vec<_>>()), on_host };

        let mut seen = HashSet::new();
        let mut foreseen = Vec::new();
        for (launch, kernel) in launches {
            let source = &kernels.named[&*kernel].source;
            if let Some(variant) = Variant::foresee(ir, launch, source, library.device.info())
                && seen.insert((Arc::as_ptr(source), variant.clone()))
            {
                foreseen.push((source, variant));
            }
        }
        // A kernel that can't be compiled is an error only if it is launched.
        let prepare = |(source, variant): &(&Arc<Source>, _)| _ = library.prepare(source, variant);
        foreseen.par_iter().with_max_len(1).for_each(prepare);
        kernels
    }

    /// `None` if the op is no kernel of the `gpu` dialect.
    pub fn get(&self, kernel: Op) -> Option<&Named> {
        self.named.get(&kernel)
    }
}

/// The symbol tables that have been searched.
struct Tables<'a> {
    ir: &'a Ir,
    tables: HashMap<Op, SymbolTable>,
}

impl Tables<'_> {
    fn of(&mut self, table: Op) -> &SymbolTable {
        self.tables.entry(table).or_insert_with(|| SymbolTable::new(self.ir, table))
    }

    /// That in which a kernel has been found.
    fn around(&self, kernel: Op) -> &SymbolTable {
        &self.tables[&kernel.parent(self.ir).expect("a kernel is in a module")]
    }

    /// A function, and the symbols that it reaches.
    fn reached(&mut self, function: Function) -> Vec<Op> {
        let ir = self.ir;
        let Some(host) = function.nearest_symbol_table(ir) else { return Vec::new() };
        [vec![*function], reached_symbols(ir, *function, self.of(host))].concat()
    }

    /// The launches in some symbols, each with its kernel.
    fn launches(&mut self, symbols: &[Op]) -> Vec<(LaunchFunc, Func)> {
        let ir = self.ir;
        let ops = symbols.iter().flat_map(|&symbol| host_ops(ir, symbol));
        let launches = ops.filter_map(|op| op.get::<LaunchFunc>(ir));
        launches.filter_map(|launch| Some((launch, self.kernel(launch)?))).collect()
    }

    fn kernel(&mut self, launch: LaunchFunc) -> Option<Func> {
        let (ir, path) = (self.ir, launch.kernel(self.ir));
        let module: Module = self.of(launch.nearest_symbol_table(ir)?).get(path.root)?.get(ir)?;
        self.of(*module).get(path.leaf())?.get(ir)
    }
}
