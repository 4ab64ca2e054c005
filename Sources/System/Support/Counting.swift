extension Int {
    /// The number with its noun: `1 item`, `2 items`.
    package func counting(_ noun: String, plural: String? = nil) -> String {
        "\(self) \(self == 1 ? noun : plural ?? noun + "s")"
    }
}
