import PluginKit

/// The API's version. Lemmy 1.0 still serves version 3, but without the inbox and without communities' privacy.
enum Version: String, Codable {
    case v3, v4

    init(of host: String, in context: SourceContext) async throws {
        guard let number = try await NodeInfo.version(of: "lemmy", on: host, in: context) else {
            throw AggError(
                .notFound, "\(host) is not a Lemmy instance.", remedy: "Give the host that you read Lemmy at.")
        }
        self = number.hasPrefix("0.") ? .v3 : .v4
    }

    /// Spells a sort or a type of version 3 for this version: `MostComments` is `most_comments` in version 4.
    func spelling(of word: String) -> String {
        guard self == .v4 else { return word }
        return word.enumerated().map { $0 > 0 && $1.isUppercase ? "_\($1)" : "\($1)" }.joined().lowercased()
    }

    /// The parameters for a sort. In version 4, `TopWeek` and the like become `top` with a range in seconds.
    ///
    /// A range of 0 means all time. Without one, the user's or the site's default range would cut any list short.
    func parameters(sortingBy sort: String) -> [(String, String)] {
        guard self == .v4 else { return [("sort", sort)] }
        guard let span = sort.removingPrefix("Top") else {
            return [("sort", spelling(of: sort)), ("time_range_seconds", "0")]
        }
        let hours = [
            "Hour": 1, "SixHour": 6, "TwelveHour": 12, "Day": 24, "Week": 168, "Month": 720, "ThreeMonths": 2160,
            "SixMonths": 4320, "NineMonths": 6480, "Year": 8760,
        ]
        return [("sort", "top"), ("time_range_seconds", String(hours[span, default: 0] * 3600))]
    }
}
