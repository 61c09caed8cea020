//! The convolutions and poolings that have strides and dilations.

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::Extent;
use gyre_ir_core::types::constraints::{ANY, TENSOR};
use gyre_ir_core::{Attr, Ir, OpView, Result, Type, ensure, ops};

use crate::ElementwiseKind::{Add, MaxSigned, MaxUnsigned, MinSigned, MinUnsigned};
use crate::recipe::{Formula, pool, product, quantized};
use crate::syntax::{parse_named, print_named};
use crate::verify::{ARRAY, verify_body, verify_named};
use crate::{Structured, Yield, name_argument};

// The layouts of poolings.
const NWC: &str = "nwcx: nWc,x,nwc";
const NCW: &str = "ncwx: ncW,x,ncw";
const NHWC: &str = "nhwcyx: nHWc,yx,nhwc";
const NCHW: &str = "nchwyx: ncHW,yx,nchw";
const NDHWC: &str = "ndhwczyx: nDHWc,zyx,ndhwc";

ops! {
    /// Slides a window over the first input, and accumulates into the init. The second input has
    /// the filters, or for a pooling only the window's shape.
    family Window(inputs: [ANY], inits: [ARRAY]) -> (outputs: [TENSOR])
        attrs(strides: Option<Attr>, dilations: Option<Attr>)
        regions(body)
        .destination("inits").reads_from("inputs").updates("inits")
        .nested_effects().terminated_by(Yield::KIND).name_arguments(name_argument)
        .syntax(parse_named, print_named).verify(verify).verify_regions(verify_body)
    {
        /// A convolution of rows, with the channels last.
        Conv1DNwcWcf = "linalg.conv_1d_nwc_wcf".implements(&product("nwfxc: nWc,xcf,nwf"));
        /// A convolution of rows, with the channels first.
        Conv1DNcwFcw = "linalg.conv_1d_ncw_fcw".implements(&product("nfwcx: ncW,fcx,nfw"));
        /// A convolution of images, with the channels and the filters last.
        Conv2DNhwcHwcf = "linalg.conv_2d_nhwc_hwcf".implements(&product("nhwfyxc: nHWc,yxcf,nhwf"));
        /// [`Conv2DNhwcHwcf`] with zero points.
        Conv2DNhwcHwcfQ = "linalg.conv_2d_nhwc_hwcf_q"
            .implements(&quantized("nhwfyxc: nHWc,yxcf,,,nhwf"));
        /// A convolution of images, with the channels last and the filters first.
        Conv2DNhwcFhwc = "linalg.conv_2d_nhwc_fhwc".implements(&product("nhwfyxc: nHWc,fyxc,nhwf"));
        /// [`Conv2DNhwcFhwc`] with zero points.
        Conv2DNhwcFhwcQ = "linalg.conv_2d_nhwc_fhwc_q"
            .implements(&quantized("nhwfyxc: nHWc,fyxc,,,nhwf"));
        /// A convolution of images, with the channels first.
        Conv2DNchwFchw = "linalg.conv_2d_nchw_fchw".implements(&product("nfhwcyx: ncHW,fcyx,nfhw"));
        /// [`Conv2DNchwFchw`] with zero points.
        Conv2DNchwFchwQ = "linalg.conv_2d_nchw_fchw_q"
            .implements(&quantized("nfhwcyx: ncHW,fcyx,,,nfhw"));
        /// A convolution of groups of channels, with the filters before the groups.
        Conv2DNgchwFgchw = "linalg.conv_2d_ngchw_fgchw"
            .implements(&product("ngfhwcyx: ngcHW,fgcyx,ngfhw"));
        /// A convolution of groups of channels, with the groups before the filters.
        Conv2DNgchwGfchw = "linalg.conv_2d_ngchw_gfchw"
            .implements(&product("ngfhwcyx: ngcHW,gfcyx,ngfhw"));
        /// [`Conv2DNgchwGfchw`] with zero points.
        Conv2DNgchwGfchwQ = "linalg.conv_2d_ngchw_gfchw_q"
            .implements(&quantized("ngfhwcyx: ngcHW,gfcyx,,,ngfhw"));
        /// A convolution of groups of channels, with the channels last.
        Conv2DNhwgcGfhwc = "linalg.conv_2d_nhwgc_gfhwc"
            .implements(&product("nhwgfyxc: nHWgc,gfyxc,nhwgf"));
        /// [`Conv2DNhwgcGfhwc`] with zero points.
        Conv2DNhwgcGfhwcQ = "linalg.conv_2d_nhwgc_gfhwc_q"
            .implements(&quantized("nhwgfyxc: nHWgc,gfyxc,,,nhwgf"));
        /// A convolution of volumes, with the channels last.
        Conv3DNdhwcDhwcf = "linalg.conv_3d_ndhwc_dhwcf"
            .implements(&product("ndhwfzyxc: nDHWc,zyxcf,ndhwf"));
        /// [`Conv3DNdhwcDhwcf`] with zero points.
        Conv3DNdhwcDhwcfQ = "linalg.conv_3d_ndhwc_dhwcf_q"
            .implements(&quantized("ndhwfzyxc: nDHWc,zyxcf,,,ndhwf"));
        /// A convolution of volumes, with the channels first.
        Conv3DNcdhwFcdhw = "linalg.conv_3d_ncdhw_fcdhw"
            .implements(&product("nfdhwczyx: ncDHW,fczyx,nfdhw"));

        /// A filter for each channel of rows, with the channels last.
        DepthwiseConv1DNwcWc = "linalg.depthwise_conv_1d_nwc_wc"
            .implements(&product("nwcx: nWc,xc,nwc"));
        /// A filter for each channel of rows, with the channels first.
        DepthwiseConv1DNcwCw = "linalg.depthwise_conv_1d_ncw_cw"
            .implements(&product("nwcx: ncW,cx,ncw"));
        /// Several filters for each channel of rows.
        DepthwiseConv1DNwcWcm = "linalg.depthwise_conv_1d_nwc_wcm"
            .implements(&product("nwcmx: nWc,xcm,nwcm"));
        /// A filter for each channel of images, with the channels last.
        DepthwiseConv2DNhwcHwc = "linalg.depthwise_conv_2d_nhwc_hwc"
            .implements(&product("nhwcyx: nHWc,yxc,nhwc"));
        /// [`DepthwiseConv2DNhwcHwc`] with zero points.
        DepthwiseConv2DNhwcHwcQ = "linalg.depthwise_conv_2d_nhwc_hwc_q"
            .implements(&quantized("nhwcyx: nHWc,yxc,,,nhwc"));
        /// A filter for each channel of images, with the channels first.
        DepthwiseConv2DNchwChw = "linalg.depthwise_conv_2d_nchw_chw"
            .implements(&product("nhwcyx: ncHW,cyx,nchw"));
        /// Several filters for each channel of images.
        DepthwiseConv2DNhwcHwcm = "linalg.depthwise_conv_2d_nhwc_hwcm"
            .implements(&product("nhwcmyx: nHWc,yxcm,nhwcm"));
        /// [`DepthwiseConv2DNhwcHwcm`] with zero points.
        DepthwiseConv2DNhwcHwcmQ = "linalg.depthwise_conv_2d_nhwc_hwcm_q"
            .implements(&quantized("nhwcmyx: nHWc,yxcm,,,nhwcm"));
        /// A filter for each channel of volumes, with the channels last.
        DepthwiseConv3DNdhwcDhwc = "linalg.depthwise_conv_3d_ndhwc_dhwc"
            .implements(&product("ndhwzyxc: nDHWc,zyxc,ndhwc"));
        /// A filter for each channel of volumes, with the channels first.
        DepthwiseConv3DNcdhwCdhw = "linalg.depthwise_conv_3d_ncdhw_cdhw"
            .implements(&product("ndhwzyxc: ncDHW,czyx,ncdhw"));
        /// Several filters for each channel of volumes.
        DepthwiseConv3DNdhwcDhwcm = "linalg.depthwise_conv_3d_ndhwc_dhwcm"
            .implements(&product("ndhwmzyxc: nDHWc,zyxcm,ndhwcm"));

        /// The sum of each window of rows, with the channels last.
        PoolingNwcSum = "linalg.pooling_nwc_sum".implements(&pool(NWC, Add));
        /// The maximum of each window of rows, with the channels last.
        PoolingNwcMax = "linalg.pooling_nwc_max".implements(&pool(NWC, MaxSigned));
        /// The minimum of each window of rows, with the channels last.
        PoolingNwcMin = "linalg.pooling_nwc_min".implements(&pool(NWC, MinSigned));
        /// The unsigned maximum of each window of rows, with the channels last.
        PoolingNwcMaxUnsigned = "linalg.pooling_nwc_max_unsigned"
            .implements(&pool(NWC, MaxUnsigned));
        /// The unsigned minimum of each window of rows, with the channels last.
        PoolingNwcMinUnsigned = "linalg.pooling_nwc_min_unsigned"
            .implements(&pool(NWC, MinUnsigned));
        /// The sum of each window of rows, with the channels first.
        PoolingNcwSum = "linalg.pooling_ncw_sum".implements(&pool(NCW, Add));
        /// The maximum of each window of rows, with the channels first.
        PoolingNcwMax = "linalg.pooling_ncw_max".implements(&pool(NCW, MaxSigned));
        /// The sum of each window of images, with the channels last.
        PoolingNhwcSum = "linalg.pooling_nhwc_sum".implements(&pool(NHWC, Add));
        /// The maximum of each window of images, with the channels last.
        PoolingNhwcMax = "linalg.pooling_nhwc_max".implements(&pool(NHWC, MaxSigned));
        /// The minimum of each window of images, with the channels last.
        PoolingNhwcMin = "linalg.pooling_nhwc_min".implements(&pool(NHWC, MinSigned));
        /// The unsigned maximum of each window of images, with the channels last.
        PoolingNhwcMaxUnsigned = "linalg.pooling_nhwc_max_unsigned"
            .implements(&pool(NHWC, MaxUnsigned));
        /// The unsigned minimum of each window of images, with the channels last.
        PoolingNhwcMinUnsigned = "linalg.pooling_nhwc_min_unsigned"
            .implements(&pool(NHWC, MinUnsigned));
        /// The sum of each window of images, with the channels first.
        PoolingNchwSum = "linalg.pooling_nchw_sum".implements(&pool(NCHW, Add));
        /// The maximum of each window of images, with the channels first.
        PoolingNchwMax = "linalg.pooling_nchw_max".implements(&pool(NCHW, MaxSigned));
        /// The sum of each window of volumes.
        PoolingNdhwcSum = "linalg.pooling_ndhwc_sum".implements(&pool(NDHWC, Add));
        /// The maximum of each window of volumes.
        PoolingNdhwcMax = "linalg.pooling_ndhwc_max".implements(&pool(NDHWC, MaxSigned));
        /// The minimum of each window of volumes.
        PoolingNdhwcMin = "linalg.pooling_ndhwc_min".implements(&pool(NDHWC, MinSigned));
    }
}

/// The numbers in a `strides` or `dilations` attribute, if it has one for each of `rank`
/// dimensions. Without the attribute, they are ones.
pub(crate) fn steps(ir: &Ir, attr: Option<Attr>, rank: usize) -> Option<Vec<i64>> {
    let Some(attr) = attr else { return Some(vec![1; rank]) };
    let numbers = attr.get::<ElementsAttr>(ir)?;
    let is_row = numbers.ty().shape(ir)?[..] == [Extent::Static(rank as i64)];
    let fits = is_row && numbers.element_type(ir) == Type::I64;
    fits.then(|| (0..rank as u64).map(|dim| numbers.bits(dim).cast_signed()).collect())
}

fn verify(ir: &Ir, op: Window) -> Result {
    let structured = Structured::assume(*op);
    let rank = structured.formula(ir).map_or(0, Formula::window_rank);
    for (name, attr) in [("strides", op.strides(ir)), ("dilations", op.dilations(ir))] {
        ensure!(ir, op, steps(ir, attr, rank).is_some(), "needs {rank} {name} of type i64");
    }
    verify_named(ir, structured)
}
