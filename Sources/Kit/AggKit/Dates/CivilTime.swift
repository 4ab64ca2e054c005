import FoundationEssentials

/// A Gregorian date and time of day with no zone. Plain arithmetic, since a refresh converts thousands.
struct CivilTime {
    var year: Int
    var month: Int
    var day: Int
    var secondOfDay = 0

    /// Days since 1970-01-01.
    var dayNumber: Int {
        // Counting from March puts the leap day at the end of the year.
        let year = month <= 2 ? year - 1 : year
        let dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1
        return year * 365 + year / 4 - year / 100 + year / 400 + dayOfYear - 719_468
    }

    /// The Unix time that this would be in UTC.
    var seconds: Int { dayNumber * 86_400 + secondOfDay }

    var isValid: Bool {
        guard (1000...9999).contains(year), (1...12).contains(month), day >= 1 else { return false }
        return dayNumber < CivilTime(year: year + month / 12, month: month % 12 + 1, day: 1).dayNumber
    }
}

extension CivilTime {
    init(unixTime: Int) {
        let sinceYearZero = max(unixTime + 719_468 * 86_400, 0)
        let (era, dayOfEra) = (sinceYearZero / 86_400).quotientAndRemainder(dividingBy: 146_097)
        let yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365
        let dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100)
        let monthFromMarch = (5 * dayOfYear + 2) / 153
        month = (monthFromMarch + 2) % 12 + 1
        year = era * 400 + yearOfEra + (month <= 2 ? 1 : 0)
        day = dayOfYear - (153 * monthFromMarch + 2) / 5 + 1
        secondOfDay = sinceYearZero % 86_400
    }
}

extension Date {
    /// Whole seconds since 1970, kept within the years 1000 to 9999.
    package var unixTime: Int { Int(min(max(timeIntervalSince1970, -30_610_224_000), 253_402_300_799).rounded(.down)) }

    package init(unixTime: Int) { self.init(timeIntervalSince1970: Double(unixTime)) }

    /// The time in UTC, as `2026-04-04T19:16:40Z`.
    package var iso8601Text: String {
        func padded(_ number: Int) -> String { number < 10 ? "0\(number)" : "\(number)" }
        let time = CivilTime(unixTime: unixTime)
        let clock = [time.secondOfDay / 3600, time.secondOfDay / 60 % 60, time.secondOfDay % 60]
        return "\(time.year)-\(padded(time.month))-\(padded(time.day))T\(clock.map(padded).joined(separator: ":"))Z"
    }
}
