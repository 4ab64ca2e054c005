import PluginKit

/// Lemmy 1.0 still serves version 3, but without the inbox and without saying which communities are private.
enum Version: String, Codable {
    case v3, v4

    init(of host: String, in context: SourceContext) async throws {
        guard let number = try await NodeInfo.version(of: "lemmy", on: host, in: context) else {
            throw AggError(
                .notFound, "\(host) is not a Lemmy instance.", remedy: "Give the host that you read Lemmy at.")
        }
        self = number.hasPrefix("0.") ? .v3 : .v4
    }

    /// A sort or a type, given as version 3 spells it.
    func spelling(of word: String) -> String {
        guard self == .v4 else { return word }
        return word.enumerated().map { $0 > 0 && $1.isUppercase ? "_\($1)" : "\($1)" }.joined().lowercased()
    }

    /// Version 4 has one sort for all the tops, with a span beside it.
    func parameters(sortingBy sort: String) -> [(String, String)] {
        guard self == .v4, let span = sort.removingPrefix("Top") else { return [("sort", spelling(of: sort))] }
        let hours = [
            "Hour": 1, "SixHour": 6, "TwelveHour": 12, "Day": 24, "Week": 168, "Month": 720, "ThreeMonths": 2160,
            "SixMonths": 4320, "NineMonths": 6480, "Year": 8760,
        ]
        return [("sort", "top"), ("time_range_seconds", String(hours[span, default: 0] * 3600))]
    }
}
