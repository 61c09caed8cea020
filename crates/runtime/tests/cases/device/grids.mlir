!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!shared = memref<?xi32, #gpu.address_space<workgroup>>

func.func private @reverse(%count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc(%count) : memref<?xi32>
  %size = arith.muli %count, %c4 : index
  %bytes = arith.index_cast %size : index to i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %count, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes {
    %memory = gpu.dynamic_shared_memory : !bytes
    %row = memref.view %memory[%c0][%sx] : !bytes to !shared
    %own = arith.index_cast %tx : index to i32
    memref.store %own, %row[%tx] : !shared
    gpu.barrier
    %last = arith.subi %sx, %c1 : index
    %mirror = arith.subi %last, %tx : index
    %other = memref.load %row[%mirror] : !shared
    memref.store %other, %out[%tx] : memref<?xi32>
    gpu.terminator
  }
  %out_all = vector.load %out[%c0] : memref<?xi32>, vector<3xi32>
  vector.print %out_all : vector<3xi32>
  return
}

func.func @sizes_at_run_time() {
  %c3 = arith.constant 3 : index
  %c40 = arith.constant 40 : index
  func.call @reverse(%c3) : (index) -> ()
  func.call @reverse(%c40) : (index) -> ()
  return
}

func.func private @is_last() -> i1 {
  %c1 = arith.constant 1 : index
  %own = gpu.block_id y
  %all = gpu.grid_dim y
  %next = arith.addi %own, %c1 : index
  %is_last = arith.cmpi eq, %next, %all : index
  return %is_last : i1
}

// No device takes more than 65,535 blocks along y at once.
func.func @large_grid() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c66000 = arith.constant 66000 : index
  %out = memref.alloc() : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c66000, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %is_last = func.call @is_last() : () -> i1
    scf.if %is_last {
      %id = gpu.global_id y
      memref.store %id, %out[%bx] : memref<2xindex>
      gpu.printf "block %d of %d\n", %by, %gy : index, index
    }
    gpu.terminator
  }
  %out_all = vector.load %out[%c0] : memref<2xindex>, vector<2xindex>
  vector.print %out_all : vector<2xindex>
  return
}

// The first log is too small, and the second attempt must not add again.
func.func @many_prints() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1 : i32
  %total = memref.alloc() : memref<1xi32>
  memref.store %one, %total[%c0] : memref<1xi32>
  func.call @count(%total) : (memref<1xi32>) -> ()
  func.call @count(%total) : (memref<1xi32>) -> ()
  %total_all = vector.load %total[%c0] : memref<1xi32>, vector<1xi32>
  vector.print %total_all : vector<1xi32>
  return
}

func.func private @count(%total: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c64, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %total[%c0] : (i32, memref<1xi32>) -> i32
    gpu.printf ""
    gpu.terminator
  }
  return
}

// Mesa's CPU driver has fewer lanes than this shuffle needs.
func.func @wide_shuffle() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %out = memref.alloc() : memref<32xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %own = arith.index_cast %tx : index to i32
    %half = arith.constant 16 : i32
    %width = arith.constant 32 : i32
    %other, %valid = gpu.shuffle xor %own, %half, %width : i32
    memref.store %other, %out[%tx] : memref<32xi32>
    gpu.terminator
  }
  %out_all = vector.load %out[%c0] : memref<32xi32>, vector<4xi32>
  vector.print %out_all : vector<4xi32>
  return
}
