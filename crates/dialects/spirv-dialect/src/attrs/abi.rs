//! The attributes that say how a module meets its host and other modules.

use gyre_ir_core::attrs::DialectAttr;
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Ir, Name, Op, Result};

use super::ENTRY_POINT_ABI;
use super::record::{Field, records};
use crate::enums::{Enum, LinkageType, LoadCacheControl, StorageClass, StoreCacheControl};

records! {
    /// `#spirv.entry_point_abi<workgroup_size = [32, 1, 1]>`: makes a function an entry point.
    EntryPointAbi "entry_point_abi" {
        /// The size of a workgroup along each axis.
        workgroup_size: Option<Vec<u32>> = None,
        /// The size that subgroups must have.
        subgroup_size: Option<u32> = None,
        /// The width of the floats that must keep infinities, NaN and the sign of zero.
        target_width: Option<u32> = None,
    }

    /// `#spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>`.
    Linkage "linkage_attributes" {
        /// The name that other modules use.
        linkage_name: Name,
        /// Whether the symbol is imported or exported.
        linkage_type: LinkageType,
    }

    /// `#spirv.cache_control_load_intel<cache_level = 0, load_cache_control = Cached>`.
    CacheControlLoad "cache_control_load_intel" {
        /// The cache, counted from the nearest.
        cache_level: u32,
        /// How loads use it.
        load_cache_control: LoadCacheControl,
    }

    /// `#spirv.cache_control_store_intel<cache_level = 0, store_cache_control = WriteBack>`.
    CacheControlStore "cache_control_store_intel" {
        /// The cache, counted from the nearest.
        cache_level: u32,
        /// How stores use it.
        store_cache_control: StoreCacheControl,
    }
}

impl EntryPointAbi {
    /// The `spirv.entry_point_abi` of a function, or of the function around an op.
    pub fn find(ir: &Ir, op: Op) -> Option<&Self> {
        let mut around = std::iter::successors(Some(op), |op| op.parent(ir));
        around
            .find(|op| op.is::<gyre_ir_core::Function>(ir))?
            .attr_named(ir, ENTRY_POINT_ABI)?
            .get(ir)
    }
}

/// `#spirv.interface_var_abi<(0, 1), StorageBuffer>`: where an entry point's argument is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InterfaceVarAbi {
    /// The descriptor set.
    pub descriptor_set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// For a scalar argument, the memory that holds it.
    pub storage_class: Option<StorageClass>,
}

impl InterfaceVarAbi {
    pub(super) fn parse(parser: &mut Parser) -> Result<Self> {
        parser.enclosed("<", ">", |parser| {
            let (descriptor_set, binding) = parser.enclosed("(", ")", |parser| {
                let descriptor_set = parser.integer()?;
                parser.expect(",")?;
                Ok((descriptor_set, parser.integer()?))
            })?;
            let storage_class = parser.eat(",").then(|| StorageClass::parse(parser)).transpose()?;
            Ok(Self { descriptor_set, binding, storage_class })
        })
    }
}

impl DialectAttr for InterfaceVarAbi {
    fn print(&self, printer: &mut Printer) {
        let numbers = [self.descriptor_set, self.binding];
        printer.delimited("#spirv.interface_var_abi<(", ")", numbers, Printer::integer);
        if let Some(storage_class) = self.storage_class {
            printer.text(", ");
            storage_class.print(printer);
        }
        printer.text(">");
    }
}
