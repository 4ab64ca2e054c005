/// Lengths of time as people type them.
package enum TimeSpan {
    /// The seconds in `90s`, `30m`, `12h`, `2d`, `3w`, `6mo` or `1y`, or in `hour`, `day`, `week`, `month` or `year`.
    ///
    /// `6M` is refused, since some programs read it as months and others as minutes.
    package static func seconds(in text: String) -> Double? {
        guard text.drop(while: { $0.isNumber || $0 == " " }) != "M" else { return nil }
        let text = text.lowercased()
        let digits = text.prefix { $0.isASCII && $0.isNumber }
        let unit = text.dropFirst(digits.count).drop { $0 == " " }
        let isBareWord = digits.isEmpty && unit.count > 2
        guard let count = isBareWord ? 1 : Int32(digits),
            let length = units.first(where: { $0.names.contains(String(unit)) })?.seconds
        else { return nil }
        return Double(count) * length
    }

    private static let units: [(names: [String], seconds: Double)] = [
        (["s", "second", "seconds"], 1), (["m", "min", "minute", "minutes"], 60), (["h", "hour", "hours"], 3600),
        (["d", "day", "days"], 86_400), (["w", "week", "weeks"], 604_800), (["mo", "month", "months"], 2_592_000),
        (["y", "year", "years"], 31_536_000),
    ]
}
