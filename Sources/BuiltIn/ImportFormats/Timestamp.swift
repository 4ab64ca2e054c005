import AggKit
import FoundationEssentials

/// A time as exports write it: as a date, or as seconds, milliseconds or microseconds since 1970.
struct Timestamp: Decodable {
    /// In seconds this is the year 5138, and in milliseconds 1973, so a larger number is in a finer unit.
    private static let mostSeconds = 1e11

    /// `nil` if it cannot be read, or is the zero that stands for no time.
    let date: Date?

    init(_ text: String) {
        if let day = Self.day(inDigits: text.trimmed) {
            self.init(date: day)
        } else if let count = Int(text.trimmed) {
            self.init(sinceEpoch: Double(count))
        } else {
            self.init(date: Date(lenient: text))
        }
    }

    init(from decoder: any Decoder) throws {
        if let count = try? Double(from: decoder) {
            self.init(sinceEpoch: count)
        } else {
            self.init(try String(from: decoder))
        }
    }

    private init(sinceEpoch count: Double) {
        let seconds = [count, count / 1e3, count / 1e6].first { $0 >= 1 && $0 < Self.mostSeconds }
        self.init(date: seconds.map { Date(unixTime: Int($0)) })
    }

    private init(date: Date?) { self.date = date }

    /// Reads `20230403`. As seconds, eight digits would be a time before 1974.
    private static func day(inDigits text: String) -> Date? {
        guard text.count == 8, text.allSatisfy(\.isNumber) else { return nil }
        return Date(lenient: "\(text.prefix(4))-\(text.dropFirst(4).prefix(2))-\(text.suffix(2))")
    }
}
