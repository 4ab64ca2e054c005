import FoundationEssentials

extension Date {
    /// Reads a date in any of the forms that feeds and web APIs use: RFC 822, ISO 8601, Unix seconds and their
    /// many relatives. Without a zone, the time is UTC.
    ///
    /// Returns `nil` rather than guess at an ambiguous date such as `01/02/2024`, or at a zone that it does not know.
    public init?(lenient text: String) { self.init(lenient: text, assuming: nil) }

    /// As ``init(lenient:)``, but reads an ambiguous date in the given order.
    package init?(lenient text: String, assuming order: DayOrder?) {
        guard var scanner = DateScanner(text), let unixTime = scanner.scan(assuming: order) else { return nil }
        self.init(unixTime: unixTime)
    }
}

/// Picks the clock, zone, month name and numbers out of a date in whatever order they come.
struct DateScanner {
    private struct Number {
        var value = 0
        var digits = 0
    }

    private struct Clock {
        var hour: Int
        let minute: Int
        let second: Int
    }

    private static let longestDate = 120

    private let bytes: [UInt8]
    private var position = 0
    private var numbers: [Number] = []
    private var endOfLastNumber: Int?
    private var namedMonth: Int?
    private var isMonthBeforeNumbers = false
    private var clock: Clock?
    private var offset: Int?
    private var offsetOfZone: Int?
    private var hasUnknownZone = false
    private var hasUnknownMonth = false

    /// The order of day and month in a valid date that can be read only one way, such as `8/21/2026`.
    static func dayOrder(of text: String) -> DayOrder? {
        guard var scanner = DateScanner(text), scanner.scan(assuming: nil) != nil else { return nil }
        let isInNumbers = scanner.endsInYear && (scanner.namedMonth == nil || scanner.isMonthBeforeNumbers)
        return isInNumbers && !scanner.isDotted ? scanner.evidentOrder : nil
    }

    init?(_ text: String) {
        guard text.utf8.count <= Self.longestDate else { return nil }
        // A no-break space, as formatters put before "AM", would otherwise count as a letter of the word beside it.
        let isASCII = text.utf8.allSatisfy { $0 < 0x80 }
        let spaced = isASCII ? text : String(text.map { $0.isWhitespace ? " " : $0 })
        bytes = Array(spaced.trimmed.utf8)
    }

    mutating func scan(assuming order: DayOrder?) -> Int? {
        if bytes.allSatisfy(\.isDigit), [9, 10, 13].contains(bytes.count) {
            let number = readNumber()
            return number.digits == 13 ? number.value / 1000 : number.value
        }
        while position < bytes.count {
            let byte = peek()
            if byte.isDigit {
                readNumberOrClock()
            } else if byte.isLetter || byte >= 0x80 {
                readWord()
            } else if isAtOffset {
                readOffset()
            } else if byte == "(", clock != nil {
                position = bytes[position...].firstIndex { $0 == ")" } ?? bytes.count
            } else {
                position += 1
            }
        }
        guard var time = calendarDay(assuming: order), time.isValid else { return nil }
        if let clock {
            guard clock.hour <= 24, clock.minute < 60, clock.second <= 60 else { return nil }
            time.hour = clock.hour
            time.minute = clock.minute
            time.second = clock.second
        }
        if let offset = offset ?? offsetOfZone { return time.seconds - offset }
        return hasUnknownZone ? nil : time.seconds
    }

    private var isAtOffset: Bool {
        guard peek() == "+" || peek() == "-", peek(1).isDigit else { return false }
        // The day may come after the clock, as in `10:30 2026-03-05`.
        let isInsideDay = position == endOfLastNumber && numbers.count < 3 && namedMonth == nil
        return clock != nil && offset == nil && !isInsideDay
    }

    private func peek(_ distance: Int = 0) -> UInt8 {
        position + distance < bytes.count ? bytes[position + distance] : 0
    }

    private mutating func readNumber() -> Number {
        var number = Number()
        while peek().isDigit {
            if number.digits < 15 { number.value = number.value * 10 + Int(peek() - 0x30) }
            number.digits += 1
            position += 1
        }
        return number
    }

    private mutating func readNumber(after separator: Unicode.Scalar) -> Int? {
        guard peek() == separator, peek(1).isDigit else { return nil }
        position += 1
        return readNumber().value
    }

    private mutating func readNumberOrClock() {
        let number = readNumber()
        if clock == nil, number.digits <= 2, let minute = readNumber(after: ":") {
            clock = Clock(hour: number.value, minute: minute, second: readNumber(after: ":") ?? 0)
            _ = readNumber(after: ".")
        } else if numbers.isEmpty, number.digits == 8 {
            numbers = [
                Number(value: number.value / 10_000, digits: 4), Number(value: number.value / 100 % 100, digits: 2),
                Number(value: number.value % 100, digits: 2),
            ]
        } else if clock == nil, numbers.count == 3, number.digits == 6 {
            clock = Clock(hour: number.value / 10_000, minute: number.value / 100 % 100, second: number.value % 100)
        } else {
            numbers.append(number)
            endOfLastNumber = position
        }
    }

    private mutating func readOffset() {
        let sign = peek() == "-" ? -1 : 1
        position += 1
        let number = readNumber()
        let includesMinutes = number.digits > 2
        let hours = includesMinutes ? number.value / 100 : number.value
        let minutes = includesMinutes ? number.value % 100 : readNumber(after: ":") ?? 0
        if hours < 24, minutes < 60 { offset = sign * (hours * 3600 + minutes * 60) }
    }

    private mutating func readWord() {
        let start = position
        while continuesWord(peek()) { position += 1 }
        let written = String(decoding: bytes[start..<position], as: UTF8.self)
        var word = written.lowercased()
        let mayBeHalfOfDay = word == "a" || word == "p"
        if mayBeHalfOfDay, peek() == ".", peek(1).lowercased == "m" {
            word += "m"
            position += 2
        }
        if let hour = clock?.hour, word == "am" || word == "pm" {
            if hour <= 12 { clock?.hour = hour % 12 + (word == "pm" ? 12 : 0) }
        } else if clock != nil, let named = Zone.offsets[word] {
            offsetOfZone = offsetOfZone ?? named
        } else if let month = month(named: word, at: start) {
            // A later name wins until the date is whole, because "mar." is also Tuesday in French and Spanish.
            guard namedMonth == nil || numbers.count < 2 else { return }
            namedMonth = month
            isMonthBeforeNumbers = numbers.isEmpty
        } else if clock != nil, Zone.looksLikeName(written) {
            hasUnknownZone = true
        } else if numbers.count == 1, word.count > 3 {
            // It stands where a month would, and is too long for a filler such as "th" or "del".
            hasUnknownMonth = true
        }
    }

    private func month(named word: String, at start: Int) -> Int? {
        // Croatian and Czech put a dot after the day, and Polish does not. Czech dates have another ending.
        let followsDot = bytes[..<start].last { !$0.isSpace } == UInt8(ascii: ".")
        let mayBeCroatian = followsDot && !numbers.isEmpty && MonthNames.sharedWithCroatian.contains(word)
        return mayBeCroatian ? nil : MonthNames.number(of: word)
    }

    private func continuesWord(_ byte: UInt8) -> Bool {
        if byte.isLetter || byte >= 0x80 { return true }
        // A zone such as America/New_York comes only after the clock.
        return clock != nil && (byte == "/" || byte == "_")
    }

    /// Whether the numbers are a day and a month, in some order, and then a year.
    private var endsInYear: Bool {
        numbers.count > 2 && numbers[0].digits <= 2 && numbers[1].digits <= 2 && numbers[2].digits == 4
    }

    private var isDotted: Bool { zip(bytes, bytes.dropFirst()).count { $0.isDigit && $1 == "." } >= 2 }

    /// The order of the first two numbers, if one is too large for a month.
    private var evidentOrder: DayOrder? {
        if numbers[0].value > 12 { return .dayFirst }
        return numbers[1].value > 12 ? .monthFirst : nil
    }

    private func calendarDay(assuming order: DayOrder?) -> CivilTime? {
        func year(_ number: Number) -> Int {
            if number.digits > 2 { return number.value }
            return number.value + (number.value < 50 ? 2000 : 1900)
        }
        guard numbers.count >= 2 else { return nil }
        let first = numbers[0]
        let second = numbers[1]
        // Before a date in numbers alone, as in "mar. 14/07/2026", the word is a weekday.
        let isWeekday = endsInYear && isMonthBeforeNumbers
        if let month = namedMonth, !isWeekday {
            return first.digits == 4
                ? CivilTime(year: first.value, month: month, day: second.value)
                : CivilTime(year: year(second), month: month, day: first.value)
        }
        if first.digits == 4 {
            guard !hasUnknownMonth else { return nil }
            return CivilTime(year: first.value, month: second.value, day: numbers.count > 2 ? numbers[2].value : 1)
        }
        guard endsInYear else { return nil }
        // Dots are the European habit, and always put the day first.
        let isDayFirst = isDotted || first.value == second.value
        return switch isDayFirst ? .dayFirst : evidentOrder ?? order {
        case .dayFirst?: CivilTime(year: numbers[2].value, month: second.value, day: first.value)
        case .monthFirst?: CivilTime(year: numbers[2].value, month: first.value, day: second.value)
        case nil: nil
        }
    }
}
