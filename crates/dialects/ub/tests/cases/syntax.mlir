module {
  func.func @undefined() {
    %0 = ub.poison : vector<4xf32>
    ub.unreachable
  }
}
