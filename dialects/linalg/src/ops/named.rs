//! The named ops: one row each, which says all that the name implies.
//!
//! A row reads `Op = "name": Family { clauses } [loops: inputs -> output] => body`, where the brackets hold
//! the subscripts that [`Kernel`] explains.

use std::sync::OnceLock;

use terrace_api::prelude::*;

use crate::ElementwiseKind::*;
use crate::body::Body::*;
use crate::kernel::Kernel;
use crate::{Structured, TypeFn, YieldOp, fold, patterns, syntax, verify};

macro_rules! named_ops {
    ({ $($families:tt)* } $(
        $(#[$($doc:tt)*])* $name:ident = $mnemonic:tt: $family:ident $({ $($clauses:tt)* })?
        $([$loops:ident: $($input:tt),+ -> $output:tt])? => $body:expr;
    )*) => {
        structured_ops! { NAMED_OPS: $($families)*;
            $($(#[$($doc)*])* $name = $mnemonic { family($family) $($($clauses)*)? })*
        }

        /// What each of [`NAMED_OPS`] computes.
        pub(crate) static KERNELS: [Kernel; [$($mnemonic),*].len()] = [$(Kernel {
            loops: stringify!($($loops)?),
            subscripts: &[$($(stringify!($input),)+ stringify!($output))?],
            body: $body,
            plain_maps: OnceLock::new(),
        }),*];
    };
}

named_ops! {
    {
        /// An op whose name says everything.
        NamedOp {
            operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
            regions(body) syntax(syntax::parse_named, syntax::print_named)
            verify(verify::operand_counts) verify_regions(verify::multiply_add) fold(fold::buffer_casts)
        }
        /// A named op that is told how to convert its inputs.
        ConvertingOp {
            operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
            attributes(cast: optional TypeFn = TypeFn::CastSigned)
            regions(body) syntax(syntax::parse_named, syntax::print_named)
            verify(verify::operand_counts) fold(fold::buffer_casts)
        }
        /// A product of matrices, which maps other than the usual ones may transpose or broadcast.
        MatmulLikeOp {
            operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
            attributes(indexing_maps: optional AffineMapArrayAttr, cast: optional TypeFn = TypeFn::CastSigned)
            regions(body) syntax(syntax::parse_matmul, syntax::print_matmul)
            verify(verify::operand_counts, verify::matmul) verify_regions(verify::multiply_add) fold(fold::buffer_casts)
        }
        /// Moves a window over its first input in steps of `strides`. Its points lie `dilations` apart.
        WindowOp {
            operands(inputs: variadic ANY_TYPE, outputs: variadic ANY_SHAPED) results(result_tensors: variadic RANKED_TENSOR)
            attributes(strides: optional I64ElementsAttr, dilations: optional I64ElementsAttr)
            regions(body) syntax(syntax::parse_named, syntax::print_named)
            verify(verify::operand_counts, verify::window) fold(fold::buffer_casts)
        }
    }

    // One element at a time, at any rank.
    /// Copies elements, converting them to the type of the output.
    CopyOp = "copy": ConvertingOp { patterns(patterns::erase_self_copy, patterns::copy_with_fill) } => Convert;
    /// Sets every element to one value.
    FillOp = "fill": NamedOp { verify(verify::fill) } => Forward;
    /// Raises e to each element.
    ExpOp = "exp": NamedOp => Apply(Exp);
    /// Takes the natural logarithm of each element.
    LogOp = "log": NamedOp => Apply(Log);
    /// Drops the sign of each float.
    AbsOp = "abs": NamedOp => Apply(Abs);
    /// Rounds each element up.
    CeilOp = "ceil": NamedOp => Apply(Ceil);
    /// Rounds each element down.
    FloorOp = "floor": NamedOp => Apply(Floor);
    /// Flips the sign of each float.
    NegFOp = "negf": NamedOp => Apply(Negf);
    /// Divides 1 by each element.
    ReciprocalOp = "reciprocal": NamedOp => Apply(Reciprocal);
    /// Rounds each element to the nearest integer, and halves away from zero.
    RoundOp = "round": NamedOp => Apply(Round);
    /// Takes the square root of each element.
    SqrtOp = "sqrt": NamedOp => Apply(Sqrt);
    /// Divides 1 by the square root of each element.
    RsqrtOp = "rsqrt": NamedOp => Apply(Rsqrt);
    /// Multiplies each element by itself.
    SquareOp = "square": NamedOp => Apply(Square);
    /// Takes the hyperbolic tangent of each element.
    TanhOp = "tanh": NamedOp => Apply(Tanh);
    /// Takes the error function of each element.
    ErfOp = "erf": NamedOp => Apply(Erf);
    /// Adds corresponding elements.
    AddOp = "add": NamedOp => Apply(Add);
    /// Subtracts corresponding elements.
    SubOp = "sub": NamedOp => Apply(Sub);
    /// Multiplies corresponding elements.
    MulOp = "mul": NamedOp => Apply(Mul);
    /// Divides corresponding elements, reading integers as signed.
    DivOp = "div": NamedOp => Apply(Div);
    /// Divides corresponding unsigned integers.
    DivUnsignedOp = "div_unsigned": NamedOp => Apply(DivUnsigned);
    /// Takes the larger of corresponding elements, reading integers as signed.
    MaxOp = "max": NamedOp => Apply(MaxSigned);
    /// Takes the smaller of corresponding elements, reading integers as signed.
    MinOp = "min": NamedOp => Apply(MinSigned);
    /// Raises each float to the corresponding power.
    PowFOp = "powf": NamedOp => Apply(Powf);
    /// Takes each element from the second input where the first is true, and else from the third.
    SelectOp = "select": NamedOp => Apply(Select);
    /// Fills a matrix with pseudo-random numbers, given their lower bound, upper bound and seed.
    FillRng2DOp = "fill_rng_2d": NamedOp [mn: _, _, _ -> mn] => Random;

    // Products, which are added to the output.
    /// Multiplies two matrices.
    MatmulOp = "matmul": MatmulLikeOp [mnk: mk, kn -> mn] => MultiplyAdd;
    /// Multiplies each pair in two batches of matrices.
    BatchMatmulOp = "batch_matmul": MatmulLikeOp [bmnk: bmk, bkn -> bmn] => MultiplyAdd;
    /// Sums the products of each pair in two batches of matrices.
    BatchReduceMatmulOp = "batch_reduce_matmul": MatmulLikeOp [bmnk: bmk, bkn -> mn] => MultiplyAdd;
    /// [`MatmulOp`], after subtracting a zero point from each input.
    QuantizedMatmulOp = "quantized_matmul": NamedOp [mnk: mk, kn, _, _ -> mn] => QuantizedMultiplyAdd;
    /// [`BatchMatmulOp`], after subtracting a zero point from each input.
    QuantizedBatchMatmulOp = "quantized_batch_matmul": NamedOp [bmnk: bmk, bkn, _, _ -> bmn] => QuantizedMultiplyAdd;
    /// Multiplies a matrix by a transposed one, both stored in tiles.
    Mmt4DOp = "mmt4d": NamedOp [mnkxyz: mkxz, nkyz -> mnxy] => MultiplyAdd;
    /// [`Mmt4DOp`] on each pair in two batches.
    BatchMmt4DOp = "batch_mmt4d": NamedOp [bmnkxyz: bmkxz, bnkyz -> bmnxy] => MultiplyAdd;
    /// Multiplies a matrix by a vector.
    MatvecOp = "matvec": NamedOp [mk: mk, k -> m] => MultiplyAdd;
    /// Multiplies a vector by a matrix.
    VecmatOp = "vecmat": NamedOp [nk: k, kn -> n] => MultiplyAdd;
    /// [`MatvecOp`] on each pair in two batches.
    BatchMatvecOp = "batch_matvec": NamedOp [bmk: bmk, bk -> bm] => MultiplyAdd;
    /// [`VecmatOp`] on each pair in two batches.
    BatchVecmatOp = "batch_vecmat": NamedOp [bnk: bk, bkn -> bn] => MultiplyAdd;
    /// Takes the inner product of two vectors.
    DotOp = "dot": NamedOp [k: k, k -> _] => MultiplyAdd;

    // Convolutions, over n images with c channels, by f filters, in g groups.
    /// Convolves a line with one filter.
    Conv1DOp = "conv_1d": NamedOp [wW: w, W -> w] => MultiplyAdd;
    /// Convolves a plane with one filter.
    Conv2DOp = "conv_2d": NamedOp [hwHW: hw, HW -> hw] => MultiplyAdd;
    /// Convolves a volume with one filter.
    Conv3DOp = "conv_3d": NamedOp [dhwDHW: dhw, DHW -> dhw] => MultiplyAdd;
    /// Convolves lines, channels last.
    Conv1DNwcWcfOp = "conv_1d_nwc_wcf": WindowOp [nwfWc: nwc, Wcf -> nwf] => MultiplyAdd;
    /// Convolves lines, channels first.
    Conv1DNcwFcwOp = "conv_1d_ncw_fcw": WindowOp [nfwcW: ncw, fcW -> nfw] => MultiplyAdd;
    /// Convolves planes, channels and filters last.
    Conv2DNhwcHwcfOp = "conv_2d_nhwc_hwcf": WindowOp [nhwfHWc: nhwc, HWcf -> nhwf] => MultiplyAdd;
    /// [`Conv2DNhwcHwcfOp`], with zero points.
    Conv2DNhwcHwcfQOp = "conv_2d_nhwc_hwcf_q": WindowOp [nhwfHWc: nhwc, HWcf, _, _ -> nhwf] => QuantizedMultiplyAdd;
    /// Convolves planes, channels last and filters first.
    Conv2DNhwcFhwcOp = "conv_2d_nhwc_fhwc": WindowOp [nhwfHWc: nhwc, fHWc -> nhwf] => MultiplyAdd;
    /// [`Conv2DNhwcFhwcOp`], with zero points.
    Conv2DNhwcFhwcQOp = "conv_2d_nhwc_fhwc_q": WindowOp [nhwfHWc: nhwc, fHWc, _, _ -> nhwf] => QuantizedMultiplyAdd;
    /// Convolves planes, channels first.
    Conv2DNchwFchwOp = "conv_2d_nchw_fchw": WindowOp [nfhwcHW: nchw, fcHW -> nfhw] => MultiplyAdd;
    /// [`Conv2DNchwFchwOp`], with zero points.
    Conv2DNchwFchwQOp = "conv_2d_nchw_fchw_q": WindowOp [nfhwcHW: nchw, fcHW, _, _ -> nfhw] => QuantizedMultiplyAdd;
    /// Convolves planes in groups, channels first and filters before groups.
    Conv2DNgchwFgchwOp = "conv_2d_ngchw_fgchw": WindowOp [ngfhwcHW: ngchw, fgcHW -> ngfhw] => MultiplyAdd;
    /// Convolves planes in groups, channels first and groups before filters.
    Conv2DNgchwGfchwOp = "conv_2d_ngchw_gfchw": WindowOp [ngfhwcHW: ngchw, gfcHW -> ngfhw] => MultiplyAdd;
    /// [`Conv2DNgchwGfchwOp`], with zero points.
    Conv2DNgchwGfchwQOp = "conv_2d_ngchw_gfchw_q": WindowOp [ngfhwcHW: ngchw, gfcHW, _, _ -> ngfhw] => QuantizedMultiplyAdd;
    /// Convolves planes in groups, channels last.
    Conv2DNhwgcGfhwcOp = "conv_2d_nhwgc_gfhwc": WindowOp [nhwgfHWc: nhwgc, gfHWc -> nhwgf] => MultiplyAdd;
    /// [`Conv2DNhwgcGfhwcOp`], with zero points.
    Conv2DNhwgcGfhwcQOp = "conv_2d_nhwgc_gfhwc_q": WindowOp [nhwgfHWc: nhwgc, gfHWc, _, _ -> nhwgf] => QuantizedMultiplyAdd;
    /// Convolves volumes, channels last.
    Conv3DNdhwcDhwcfOp = "conv_3d_ndhwc_dhwcf": WindowOp [ndhwfDHWc: ndhwc, DHWcf -> ndhwf] => MultiplyAdd;
    /// [`Conv3DNdhwcDhwcfOp`], with zero points.
    Conv3DNdhwcDhwcfQOp = "conv_3d_ndhwc_dhwcf_q": WindowOp [ndhwfDHWc: ndhwc, DHWcf, _, _ -> ndhwf] => QuantizedMultiplyAdd;
    /// Convolves volumes, channels first.
    Conv3DNcdhwFcdhwOp = "conv_3d_ncdhw_fcdhw": WindowOp [nfdhwcDHW: ncdhw, fcDHW -> nfdhw] => MultiplyAdd;

    // Convolutions of each channel by itself, with one filter or with m.
    /// Convolves each channel of lines, channels last.
    DepthwiseConv1DNwcWcOp = "depthwise_conv_1d_nwc_wc": WindowOp [nwcW: nwc, Wc -> nwc] => MultiplyAdd;
    /// Convolves each channel of lines, channels first.
    DepthwiseConv1DNcwCwOp = "depthwise_conv_1d_ncw_cw": WindowOp [nwcW: ncw, cW -> ncw] => MultiplyAdd;
    /// Convolves each channel of lines with several filters.
    DepthwiseConv1DNwcWcmOp = "depthwise_conv_1d_nwc_wcm": WindowOp [nwcmW: nwc, Wcm -> nwcm] => MultiplyAdd;
    /// Convolves each channel of planes, channels last.
    DepthwiseConv2DNhwcHwcOp = "depthwise_conv_2d_nhwc_hwc": WindowOp [nhwcHW: nhwc, HWc -> nhwc] => MultiplyAdd;
    /// [`DepthwiseConv2DNhwcHwcOp`], with zero points.
    DepthwiseConv2DNhwcHwcQOp = "depthwise_conv_2d_nhwc_hwc_q": WindowOp [nhwcHW: nhwc, HWc, _, _ -> nhwc] => QuantizedMultiplyAdd;
    /// Convolves each channel of planes, channels first.
    DepthwiseConv2DNchwChwOp = "depthwise_conv_2d_nchw_chw": WindowOp [nhwcHW: nchw, cHW -> nchw] => MultiplyAdd;
    /// Convolves each channel of planes with several filters.
    DepthwiseConv2DNhwcHwcmOp = "depthwise_conv_2d_nhwc_hwcm": WindowOp [nhwcmHW: nhwc, HWcm -> nhwcm] => MultiplyAdd;
    /// [`DepthwiseConv2DNhwcHwcmOp`], with zero points.
    DepthwiseConv2DNhwcHwcmQOp = "depthwise_conv_2d_nhwc_hwcm_q": WindowOp [nhwcmHW: nhwc, HWcm, _, _ -> nhwcm] => QuantizedMultiplyAdd;
    /// Convolves each channel of volumes, channels last.
    DepthwiseConv3DNdhwcDhwcOp = "depthwise_conv_3d_ndhwc_dhwc": WindowOp [ndhwDHWc: ndhwc, DHWc -> ndhwc] => MultiplyAdd;
    /// Convolves each channel of volumes, channels first.
    DepthwiseConv3DNcdhwCdhwOp = "depthwise_conv_3d_ncdhw_cdhw": WindowOp [ndhwDHWc: ncdhw, cDHW -> ncdhw] => MultiplyAdd;
    /// Convolves each channel of volumes with several filters.
    DepthwiseConv3DNdhwcDhwcmOp = "depthwise_conv_3d_ndhwc_dhwcm": WindowOp [ndhwmDHWc: ndhwc, DHWcm -> ndhwcm] => MultiplyAdd;

    // Pooling. Only the shape of the second input matters: it is that of the window.
    /// Sums each window of lines, channels last.
    PoolingNwcSumOp = "pooling_nwc_sum": WindowOp [nwcW: nwc, W -> nwc] => Pool(Add);
    /// Takes the maximum of each window of lines, channels last.
    PoolingNwcMaxOp = "pooling_nwc_max": WindowOp [nwcW: nwc, W -> nwc] => Pool(MaxSigned);
    /// Takes the minimum of each window of lines, channels last.
    PoolingNwcMinOp = "pooling_nwc_min": WindowOp [nwcW: nwc, W -> nwc] => Pool(MinSigned);
    /// Takes the unsigned maximum of each window of lines, channels last.
    PoolingNwcMaxUnsignedOp = "pooling_nwc_max_unsigned": WindowOp [nwcW: nwc, W -> nwc] => Pool(MaxUnsigned);
    /// Takes the unsigned minimum of each window of lines, channels last.
    PoolingNwcMinUnsignedOp = "pooling_nwc_min_unsigned": WindowOp [nwcW: nwc, W -> nwc] => Pool(MinUnsigned);
    /// Sums each window of lines, channels first.
    PoolingNcwSumOp = "pooling_ncw_sum": WindowOp [ncwW: ncw, W -> ncw] => Pool(Add);
    /// Takes the maximum of each window of lines, channels first.
    PoolingNcwMaxOp = "pooling_ncw_max": WindowOp [ncwW: ncw, W -> ncw] => Pool(MaxSigned);
    /// Sums each window of planes, channels last.
    PoolingNhwcSumOp = "pooling_nhwc_sum": WindowOp [nhwcHW: nhwc, HW -> nhwc] => Pool(Add);
    /// Takes the maximum of each window of planes, channels last.
    PoolingNhwcMaxOp = "pooling_nhwc_max": WindowOp [nhwcHW: nhwc, HW -> nhwc] => Pool(MaxSigned);
    /// Takes the minimum of each window of planes, channels last.
    PoolingNhwcMinOp = "pooling_nhwc_min": WindowOp [nhwcHW: nhwc, HW -> nhwc] => Pool(MinSigned);
    /// Takes the unsigned maximum of each window of planes, channels last.
    PoolingNhwcMaxUnsignedOp = "pooling_nhwc_max_unsigned": WindowOp [nhwcHW: nhwc, HW -> nhwc] => Pool(MaxUnsigned);
    /// Takes the unsigned minimum of each window of planes, channels last.
    PoolingNhwcMinUnsignedOp = "pooling_nhwc_min_unsigned": WindowOp [nhwcHW: nhwc, HW -> nhwc] => Pool(MinUnsigned);
    /// Sums each window of planes, channels first.
    PoolingNchwSumOp = "pooling_nchw_sum": WindowOp [nchwHW: nchw, HW -> nchw] => Pool(Add);
    /// Takes the maximum of each window of planes, channels first.
    PoolingNchwMaxOp = "pooling_nchw_max": WindowOp [nchwHW: nchw, HW -> nchw] => Pool(MaxSigned);
    /// Sums each window of volumes, channels last.
    PoolingNdhwcSumOp = "pooling_ndhwc_sum": WindowOp [ndhwcDHW: ndhwc, DHW -> ndhwc] => Pool(Add);
    /// Takes the maximum of each window of volumes, channels last.
    PoolingNdhwcMaxOp = "pooling_ndhwc_max": WindowOp [ndhwcDHW: ndhwc, DHW -> ndhwc] => Pool(MaxSigned);
    /// Takes the minimum of each window of volumes, channels last.
    PoolingNdhwcMinOp = "pooling_ndhwc_min": WindowOp [ndhwcDHW: ndhwc, DHW -> ndhwc] => Pool(MinSigned);
}
