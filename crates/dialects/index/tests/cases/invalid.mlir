func.func @f(%n: index) {
  index.casts %n : index to index
  return
}
