//! The kernels of a program, each compiled when a launch first needs it.

mod outline;
mod subgroups;
mod variant;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use gyre_compiler::reflection::EntryPoint;
use gyre_compiler::{Binary, Compiler, Scalars};
use gyre_gpu::{DynamicSharedMemory, Func, Module};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::{Ir, Op, Unit};
use gyre_memref::{ExtractStridedMetadata, ReinterpretCast};
use gyre_runner::{Bounds, Device, Kernel};

pub(crate) use self::outline::outline_launches;
pub(crate) use self::subgroups::depends_on_size;
pub(crate) use self::variant::Variant;
use crate::launch::Constants;
use crate::log::Log;
use crate::{Error, lock};

/// How many variants of one kernel are kept, and how many specializations of one variant.
const MOST_KEPT: usize = 256;

pub(crate) struct Kernels {
    pub device: Device,
    compiler: Arc<Compiler>,
    pub ir: Ir,
    sources: HashMap<Op, Source>,
}

pub(crate) struct Source {
    pub kernel: Func,
    /// The functions and the globals that it reaches.
    symbols: Vec<Op>,
    /// Whether it may reach elements of a buffer that are outside the view that it gets.
    pub may_leave_views: bool,
    pub uses_shared_bytes: bool,
    /// The lanes that it needs in a subgroup, unless it states a size.
    pub lanes: u32,
    variants: Cache<Variant, Arc<Compiled>>,
}

pub(crate) struct Compiled {
    binary: Binary,
    pub log: Log,
    bounds: Bounds,
    pipelines: Cache<Vec<(u32, Vec<u8>)>, Kernel>,
}

impl Kernels {
    pub fn new(device: &Device, compiler: Arc<Compiler>, Unit { ir, root }: Unit) -> Self {
        let mut sources = HashMap::new();
        for module in root.walk(&ir).filter_map(|op| op.get::<Module>(&ir)) {
            let table = SymbolTable::new(&ir, *module);
            let functions = module.body_block(&ir).ops(&ir).filter_map(|op| op.get::<Func>(&ir));
            for kernel in functions.filter(|function| function.kernel(&ir)) {
                sources.insert(*kernel, Source::new(&ir, kernel, &table));
            }
        }
        Self { device: device.clone(), compiler, ir, sources }
    }

    /// `None` if the op is no kernel of the `gpu` dialect.
    pub fn source(&self, kernel: Op) -> Option<&Source> {
        self.sources.get(&kernel)
    }

    /// Scalars are push constants, unless the target or the device doesn't take them so.
    pub fn compiled(&self, source: &Source, variant: &Variant) -> Result<Arc<Compiled>, Error> {
        let is_proven = source.kernel.attr_named(&self.ir, gyre_gpu::IN_BOUNDS).is_some();
        let bounds = if is_proven { Bounds::Proven } else { Bounds::Guarded };
        let compile = |scalars| {
            let (unit, log) = variant.rewrite(&self.ir, source, scalars)?;
            let binary = self.compiler.compile_program(unit.into())?.remove(0);
            Ok::<_, Error>(Compiled { binary, log, bounds, pipelines: Cache::default() })
        };
        source.variants.get_or_make(variant, || {
            let limit = self.device.info().max_push_constant_bytes;
            match compile(Scalars::PushConstants) {
                Ok(pushed) if pushed.entry().push_constant_bytes() <= limit => Ok(Arc::new(pushed)),
                _ => compile(Scalars::Buffers).map(Arc::new),
            }
        })
    }
}

impl Source {
    fn new(ir: &Ir, kernel: Func, table: &SymbolTable) -> Self {
        let (mut reached, mut seen) = (vec![*kernel], HashSet::from([*kernel]));
        let mut visited = 0;
        while let Some(&user) = reached.get(visited) {
            visited += 1;
            let attrs = user.walk(ir).flat_map(|op| op.attrs(ir).iter().flatten());
            let named = attrs.filter_map(|attr| table.get(attr.get::<SymbolRef>(ir)?.root));
            reached.extend(named.filter(|&symbol| seen.insert(symbol)));
        }
        let ops = || reached.iter().flat_map(|symbol| symbol.walk(ir));
        let widest = ops().filter_map(|op| subgroups::width(ir, op)).max();
        Self {
            kernel,
            may_leave_views: ops()
                .any(|op| op.is::<ReinterpretCast>(ir) || op.is::<ExtractStridedMetadata>(ir)),
            uses_shared_bytes: ops().any(|op| op.is::<DynamicSharedMemory>(ir)),
            lanes: widest.filter(|_| !subgroups::states_size(ir, kernel)).unwrap_or(1),
            symbols: reached[1..].to_vec(),
            variants: Cache::default(),
        }
    }
}

impl Compiled {
    pub fn entry(&self) -> &EntryPoint {
        &self.binary.reflection.entry_points[0]
    }

    pub fn pipeline(&self, device: &Device, constants: &Constants) -> Result<Kernel, Error> {
        let prepare = || Ok(constants.kernel(device, &self.binary, self.entry(), self.bounds)?);
        self.pipelines.get_or_make(&constants.specialization, prepare)
    }
}

/// A map that threads share. It starts again when it is full.
struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    /// The lock isn't held meanwhile, since a compilation waits for a pool whose threads may call.
    fn get_or_make(&self, key: &K, make: impl FnOnce() -> Result<V, Error>) -> Result<V, Error> {
        if let Some(known) = lock(&self.0).get(key) {
            return Ok(known.clone());
        }
        let made = make()?;
        let mut map = lock(&self.0);
        if map.len() == MOST_KEPT {
            map.clear();
        }
        Ok(map.entry(key.clone()).or_insert(made).clone())
    }
}
