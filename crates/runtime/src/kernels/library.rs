//! The compiled kernels that the functions of a program share on one device.

use std::hash::Hash;
use std::sync::{Arc, Mutex, Weak};

use gyre_compiler::reflection::EntryPoint;
use gyre_compiler::{Binary, Compiler, Scalars};
use gyre_runner::{Bounds, Device, Kernel};
use hashbrown::HashMap;

use super::{Source, Variant};
use crate::launch::Constants;
use crate::log::Log;
use crate::{Error, lock};

/// How many variants of one kernel are kept, and how many specializations of one variant.
const MOST_KEPT: usize = 256;

pub(crate) struct Library {
    pub device: Device,
    compiler: Arc<Compiler>,
    /// By their fingerprints. A kernel lives as long as a function that may launch it.
    sources: Mutex<HashMap<String, Weak<Source>>>,
}

pub(crate) struct Compiled {
    binary: Binary,
    pub log: Log,
    bounds: Bounds,
    pipelines: Cache<Vec<(u32, Vec<u8>)>, Kernel>,
}

impl Library {
    pub fn new(device: &Device, compiler: Arc<Compiler>) -> Self {
        Self { device: device.clone(), compiler, sources: Mutex::default() }
    }

    /// The same kernel, or an equal one with the variants that have been compiled for that.
    pub(super) fn intern(&self, mut source: Source) -> Arc<Source> {
        let fingerprint = source.fingerprint();
        let mut sources = lock(&self.sources);
        if let Some(known) = sources.get(&fingerprint).and_then(Weak::upgrade) {
            return known;
        }
        if sources.len() == sources.capacity() {
            sources.retain(|_, source| source.strong_count() > 0);
        }
        let source = Arc::new(source);
        sources.insert(fingerprint, Arc::downgrade(&source));
        source
    }

    /// Scalars are push constants, unless the target doesn't take them so.
    pub fn compiled(&self, source: &Source, variant: &Variant) -> Result<Arc<Compiled>, Error> {
        source.variants.get_or_make(variant, || {
            match self.compile(source, variant, Scalars::PushConstants) {
                Err(_) if !source.has_plain_scalars() => {
                    self.compile(source, variant, Scalars::Buffers)
                }
                pushed => pushed,
            }
        })
    }

    /// Push constants that the device has no room for go to a uniform buffer.
    fn compile(
        &self,
        source: &Source,
        variant: &Variant,
        scalars: Scalars,
    ) -> Result<Arc<Compiled>, Error> {
        let compile = |has_uniforms| -> Result<Compiled, Error> {
            let (unit, log) = variant.rewrite(source, scalars, has_uniforms)?;
            let binary = self.compiler.compile_program(unit.into())?.remove(0);
            Ok(Compiled { binary, log, bounds: source.bounds, pipelines: Cache::default() })
        };
        let mut compiled = compile(false)?;
        if compiled.entry().push_constant_bytes() > self.device.info().max_push_constant_bytes {
            compiled = compile(true)?;
        }
        Ok(Arc::new(compiled))
    }

    /// Compiles a variant, also in the driver unless that needs the values of its arguments.
    pub fn prepare(&self, source: &Source, variant: &Variant) -> Result<(), Error> {
        let compiled = self.compiled(source, variant)?;
        if compiled.entry().spec_constants.is_empty() {
            compiled.pipeline(&self.device, &Constants::default())?;
        }
        Ok(())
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
pub(super) struct Cache<K, V>(Mutex<HashMap<K, V>>);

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
