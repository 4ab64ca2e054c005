import FoundationEssentials
import Glibc

/// A Gregorian date and time of day with no zone.
struct CivilTime {
    var year: Int
    var month: Int
    var day: Int
    var hour = 0
    var minute = 0
    var second = 0

    /// The Unix time that this would be in UTC. A field past its range, as in 24:00, carries into the next.
    var seconds: Int {
        var fields = fields
        return timegm(&fields)
    }

    /// From 0 for Sunday.
    var weekday: Int { Int(normalized.tm_wday) }

    /// Whether the calendar has such a day.
    var isValid: Bool {
        guard (1000...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else { return false }
        let isInEveryMonth = day <= 28
        return isInEveryMonth || CivilTime(year: year, month: month, day: day).normalized.tm_mday == day
    }

    private var fields: tm {
        var fields = tm()
        fields.tm_year = Int32(clamping: year - 1900)
        fields.tm_mon = Int32(clamping: month - 1)
        fields.tm_mday = Int32(clamping: day)
        fields.tm_hour = Int32(clamping: hour)
        fields.tm_min = Int32(clamping: minute)
        fields.tm_sec = Int32(clamping: second)
        return fields
    }

    private var normalized: tm {
        var fields = fields
        timegm(&fields)
        return fields
    }
}

extension CivilTime {
    fileprivate init(_ date: Date) {
        var unixTime = date.unixTime
        var fields = tm()
        // It fails only for a year that overflows, and `unixTime` keeps within four digits.
        gmtime_r(&unixTime, &fields)
        self.init(
            year: Int(fields.tm_year) + 1900, month: Int(fields.tm_mon) + 1, day: Int(fields.tm_mday),
            hour: Int(fields.tm_hour), minute: Int(fields.tm_min), second: Int(fields.tm_sec))
    }
}

extension Date {
    /// Whole seconds since 1970, kept within the years 1000 to 9999.
    package var unixTime: Int { Int(min(max(timeIntervalSince1970, -30_610_224_000), 253_402_300_799).rounded(.down)) }

    package init(unixTime: Int) { self.init(timeIntervalSince1970: Double(unixTime)) }

    /// The time in UTC, as `2026-04-04T19:16:40Z`. Stored ids are hashed from it.
    package var iso8601Text: String {
        func padded(_ number: Int) -> String { number < 10 ? "0\(number)" : "\(number)" }
        let time = CivilTime(self)
        let day = "\(time.year)-\(padded(time.month))-\(padded(time.day))"
        return "\(day)T\(padded(time.hour)):\(padded(time.minute)):\(padded(time.second))Z"
    }
}
