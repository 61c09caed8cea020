//! Where a thread is, and how many there are.

use gyre_ir_core::attrs::IndexAttr;
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::{Ir, Type, ops};

use crate::{Dimension, Padded};

ops! {
    /// An id or a size along one axis. An id is below `upper_bound`, and a size at most that.
    family Coordinate() -> (result = Type::INDEX)
        attrs(dimension: Padded<Dimension>, upper_bound: Option<IndexAttr>)
        .pure().format("$dimension (upper_bound $upper_bound)? attr-dict").name_results(name)
    {
        /// The thread's place in its block.
        ThreadId = "gpu.thread_id";
        /// The number of threads in a block.
        BlockDim = "gpu.block_dim";
        /// The block's place in the grid.
        BlockId = "gpu.block_id";
        /// The number of blocks in the grid.
        GridDim = "gpu.grid_dim";
        /// The thread's place in the grid.
        GlobalId = "gpu.global_id";
        /// The cluster's place in the grid.
        ClusterId = "gpu.cluster_id";
        /// The number of clusters in the grid.
        ClusterDim = "gpu.cluster_dim";
        /// The block's place in its cluster.
        ClusterBlockId = "gpu.cluster_block_id";
        /// The number of blocks in a cluster.
        ClusterDimBlocks = "gpu.cluster_dim_blocks";
    }

    /// An id or a size that concerns subgroups: the threads of a block that run in step.
    family SubgroupCoordinate() -> (result = Type::INDEX)
        attrs(upper_bound: Option<IndexAttr>)
        .pure().format("(upper_bound $upper_bound)? attr-dict : type($result)")
    {
        /// The thread's place in its subgroup.
        LaneId = "gpu.lane_id".format("(upper_bound $upper_bound)? attr-dict");
        /// The number of threads in a subgroup.
        SubgroupSize = "gpu.subgroup_size";
        /// The subgroup's place in its block.
        SubgroupId = "gpu.subgroup_id";
        /// The number of subgroups in a block.
        NumSubgroups = "gpu.num_subgroups";
    }
}

fn name(ir: &Ir, op: Coordinate, index: usize, out: &mut String) {
    mnemonic_as_name(ir, *op, index, out);
    out.push_str(["_x", "_y", "_z"][op.dimension(ir) as usize]);
}
