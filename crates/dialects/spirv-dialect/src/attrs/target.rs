//! The attributes that describe a target.

use gyre_ir_core::attrs::{ArrayAttr, DialectAttr};
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Attr, Context, Ir, Op, Result, Traits, Type};

use super::TARGET_ENV;
use super::record::{Field, records};
use crate::enums::{Capability, ClientApi, DeviceType, Enum, Extension, Scope, Vendor, Version};

/// `#spirv.vce<v1.0, [Shader], [SPV_KHR_8bit_storage]>`: a version, capabilities and extensions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vce {
    /// The version.
    pub version: Version,
    /// The capabilities, without those that they imply.
    pub capabilities: Vec<Capability>,
    /// The extensions.
    pub extensions: Vec<Extension>,
}

impl Vce {
    pub(super) fn parse(parser: &mut Parser) -> Result<Self> {
        parser.enclosed("<", ">", |parser| {
            let version = Version::parse(parser)?;
            parser.expect(",")?;
            let capabilities = parser.delimited("[", "]", Capability::parse)?;
            parser.expect(",")?;
            Ok(Self { version, capabilities, extensions: parser.delimited("[", "]", Enum::parse)? })
        })
    }
}

impl DialectAttr for Vce {
    fn print(&self, printer: &mut Printer) {
        printer.text("#spirv.vce<");
        self.version.print(printer);
        printer.delimited(", [", "]", &self.capabilities, |printer, case| case.print(printer));
        printer.delimited(", [", "]>", &self.extensions, |printer, case| case.print(printer));
    }
}

/// `#spirv.target_env<#spirv.vce<...>, api=Vulkan, NVIDIA:DiscreteGPU, #spirv.resource_limits<>>`.
///
/// [`TargetEnv`](crate::TargetEnv) answers what it allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetEnvAttr {
    /// What a module may use.
    pub vce: Vce,
    /// The interface that runs the module.
    pub client_api: ClientApi,
    /// The maker of the device.
    pub vendor: Vendor,
    /// The sort of device. It is written only with a vendor.
    pub device_type: DeviceType,
    /// The vendor's number for the device. It is written only with a device type.
    pub device_id: Option<u32>,
    /// The device's limits.
    pub limits: ResourceLimits,
}

impl From<Vce> for TargetEnvAttr {
    fn from(vce: Vce) -> Self {
        Self {
            vce,
            client_api: ClientApi::Unknown,
            vendor: Vendor::Unknown,
            device_type: DeviceType::Unknown,
            device_id: None,
            limits: ResourceLimits::default(),
        }
    }
}

/// What MLIR assumes when no target is given: version 1.0, `Shader`, and no extensions.
impl Default for TargetEnvAttr {
    fn default() -> Self {
        let capabilities = vec![Capability::Shader];
        Vce { version: Version::V1_0, capabilities, extensions: Vec::new() }.into()
    }
}

impl TargetEnvAttr {
    /// The `spirv.target_env` of the nearest symbol table at or around an op that has one.
    pub fn find(ir: &Ir, op: Op) -> Option<&Self> {
        let around = std::iter::successors(Some(op), |op| op.parent(ir));
        let mut tables = around.filter(|op| op.has(ir, Traits::SYMBOL_TABLE));
        tables.find_map(|table| table.attr_named(ir, TARGET_ENV)?.get(ir))
    }

    pub(super) fn parse(parser: &mut Parser) -> Result<Self> {
        parser.expect("<")?;
        let mut target = Self::from(nested::<Vce>(parser, "#spirv.vce")?);
        parser.expect(",")?;
        if parser.eat_keyword("api") {
            parser.expect("=")?;
            target.client_api = Enum::parse(parser)?;
            parser.expect(",")?;
        }
        if !parser.peek_identifier().is_empty() {
            target.vendor = Enum::parse(parser)?;
            if parser.eat(":") {
                target.device_type = Enum::parse(parser)?;
                target.device_id = parser.eat(":").then(|| parser.integer()).transpose()?;
            }
            parser.expect(",")?;
        }
        target.limits = nested(parser, "#spirv.resource_limits")?;
        parser.expect(">")?;
        Ok(target)
    }
}

/// Takes a whole attribute, or an alias of one, that must be an `A`.
fn nested<A: DialectAttr + Clone + Eq + std::hash::Hash>(
    parser: &mut Parser,
    name: &str,
) -> Result<A> {
    let (start, attr) = (parser.offset(), parser.attr()?);
    let found = attr.get(parser.context()).cloned();
    found.ok_or_else(|| parser.error_at(start, format_args!("expected {name}")))
}

impl DialectAttr for TargetEnvAttr {
    fn print(&self, printer: &mut Printer) {
        printer.text("#spirv.target_env<");
        self.vce.print(printer);
        if self.client_api != ClientApi::Unknown {
            printer.display(format_args!(", api={}", self.client_api.keyword()));
        }
        if self.vendor != Vendor::Unknown {
            printer.display(format_args!(", {}", self.vendor.keyword()));
            if self.device_type != DeviceType::Unknown {
                printer.display(format_args!(":{}", self.device_type.keyword()));
                printer.each(self.device_id, |printer, id| printer.display(format_args!(":{id}")));
            }
        }
        printer.text(", ");
        self.limits.print(printer);
        printer.text(">");
    }
}

records! {
    /// `#spirv.resource_limits<...>`. The defaults are the least that Vulkan promises.
    ResourceLimits "resource_limits" {
        /// The bytes of workgroup memory.
        max_compute_shared_memory_size: u32 = 16_384,
        /// The invocations in a workgroup.
        max_compute_workgroup_invocations: u32 = 128,
        /// An array, as it was written. See [`ResourceLimits::max_workgroup_size`].
        max_compute_workgroup_size: Option<Attr> = None,
        /// The usual number of invocations in a subgroup.
        subgroup_size: u32 = 32,
        /// The least size that a subgroup can be given.
        min_subgroup_size: Option<u32> = None,
        /// The greatest size that a subgroup can be given.
        max_subgroup_size: Option<u32> = None,
        /// An array of [`CooperativeMatrixProperties`].
        cooperative_matrix_properties_khr: Option<Attr> = None,
        /// An array of [`CooperativeMatrixPropertiesNv`].
        cooperative_matrix_properties_nv: Option<Attr> = None,
    }

    /// `#spirv.coop_matrix_props_khr<...>`: a multiply-add that a device can do.
    CooperativeMatrixProperties "coop_matrix_props_khr" {
        /// The rows of A and C.
        m_size: u32,
        /// The columns of B and C.
        n_size: u32,
        /// The columns of A and the rows of B.
        k_size: u32,
        /// The elements of A.
        a_type: Type,
        /// The elements of B.
        b_type: Type,
        /// The elements of C.
        c_type: Type,
        /// The elements of the result.
        result_type: Type,
        /// Whether the addition saturates.
        acc_sat: bool,
        /// The invocations that share the matrices.
        scope: Scope,
    }

    /// `#spirv.coop_matrix_props_nv<...>`: the same for NVIDIA's older extension.
    CooperativeMatrixPropertiesNv "coop_matrix_props_nv" {
        /// The rows of A and C.
        m_size: u32,
        /// The columns of B and C.
        n_size: u32,
        /// The columns of A and the rows of B.
        k_size: u32,
        /// The elements of A.
        a_type: Type,
        /// The elements of B.
        b_type: Type,
        /// The elements of C.
        c_type: Type,
        /// The elements of the result.
        result_type: Type,
        /// The invocations that share the matrices.
        scope: Scope,
    }
}

impl ResourceLimits {
    /// The greatest size of a workgroup along each axis.
    pub fn max_workgroup_size(&self, cx: &Context) -> [u32; 3] {
        let mut sizes = [128, 128, 64];
        let given = self.max_compute_workgroup_size.and_then(|attr| attr.get::<ArrayAttr>(cx));
        for (size, attr) in sizes.iter_mut().zip(given.into_iter().flat_map(|array| &array.0)) {
            *size = attr.as_int(cx).and_then(|int| int.unsigned().try_into().ok()).unwrap_or(*size);
        }
        sizes
    }
}
