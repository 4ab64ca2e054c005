extension [Double] {
    /// The middle value, or 0 if there is none.
    var median: Double { isEmpty ? 0 : sorted()[count / 2] }
}
