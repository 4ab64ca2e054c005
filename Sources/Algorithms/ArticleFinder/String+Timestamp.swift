import AggKit

extension String {
    /// Whether the text has a number of four digits.
    var hasYear: Bool { numbers.contains { $0.count == 4 && $0.allSatisfy(\.isDigit) } }

    /// Whether the text has a time of day, such as `10:15`.
    var hasHour: Bool { numbers.contains { $0.split { $0 == ":" }.count > 1 } }

    private var numbers: [UTF8View.SubSequence] { utf8.split { !$0.isDigit && $0 != ":" } }
}
