import AggKit
import FoundationEssentials
import StandIn
import Support
import Testing

struct DateTests {
    @Test(arguments: [
        "Tue, 03 Mar 2026 14:05:00 GMT", "Tue, 3 Mar 26 09:05 EST", "Tuesday, March 3rd, 2026 2:05 pm",
        "2026-03-03T15:05:00.123+01:00", "2026-03-03 14:05:00", "20260303T140500Z", "1772546700", "1772546700000",
        "mar., 03 mars 2026 15:05:00 +0100", "03.03.2026 15:05 MEZ", "Tue Mar  3 14:05:00 UTC 2026",
        "Mon, 03 Mar 2026 19:35:00 +05:30 (IST)", "March 3, 2026 2:05 p.m.", "14:05 2026-03-03",
        "15:05 2026-03-03 +0100", "3/3/2026 9:05 A.M. EST", "3 Mar 2026 9:05 ET", "03.03.2026 14:05 Uhr",
        "2026-03-03T15:05+01:00[Europe/Berlin]", "TUE 3 MAR 2026 14:05", "14:05 MAR 3 2026",
    ])
    func readsEachSpellingOfOneMoment(text: String) {
        #expect(Date(lenient: text)?.iso8601Text == "2026-03-03T14:05:00Z")
    }

    @Test(arguments: [
        "", "soon", "01/02/2026", "01/02/2026 9:00 a.m.", "2026-02-30", "2026-13-01", "3 Mar 2026 25:61", "0000-00-00",
    ])
    func refusesToGuess(text: String) { #expect(Date(lenient: text) == nil) }

    @Test(arguments: ["Pacific/Auckland", "Europe/Paris", "America/Argentina/Buenos_Aires", "NPT"])
    func anUnknownZoneGivesNoDate(zone: String) { #expect(Date(lenient: "Mon, 02 Mar 2026 12:00:00 \(zone)") == nil) }

    @Test(arguments: ["Mon,\u{A0}02\u{A0}Mar\u{A0}2026\u{A0}20:00:00\u{A0}GMT", "March 2, 2026 8:00\u{202F}PM"])
    func aNoBreakSpaceIsASpace(text: String) { #expect(Date(lenient: text) == Date(lenient: "2026-03-02T20:00:00Z")) }

    /// Stored ids are hashed from this text.
    @Test(arguments: [
        (0.0, "1970-01-01T00:00:00Z"), (-0.5, "1969-12-31T23:59:59Z"), (951_782_400.9, "2000-02-29T00:00:00Z"),
        (4_107_542_400, "2100-03-01T00:00:00Z"), (-12_219_292_801, "1582-10-14T23:59:59Z"),
        (-1e18, "1000-01-01T00:00:00Z"), (1e18, "9999-12-31T23:59:59Z"),
    ])
    func writesOneFormOfISO8601(seconds: Double, text: String) {
        #expect(Date(timeIntervalSince1970: seconds).iso8601Text == text)
    }

    @Test(arguments: [
        ("2000-02-29", "2000-02-29T00:00:00Z"), ("1900-02-29", nil), ("2026-04-31", nil), ("2026-01-366", nil),
        ("2026-01-99999999999999", nil), ("1 Jan 99999999999", nil), ("1 Jan 0999", nil),
        ("1000-01-01", "1000-01-01T00:00:00Z"), ("9999-12-31 24:00", "9999-12-31T23:59:59Z"),
        ("2016-12-31T23:59:60Z", "2017-01-01T00:00:00Z"), ("1969-12-31T23:59:59Z", "1969-12-31T23:59:59Z"),
    ])
    func readsTheEdgesOfTheCalendar(written: String, text: String?) {
        #expect(Date(lenient: written)?.iso8601Text == text)
    }

    @Test func anyMomentSurvivesWritingInAnyZone() {
        var random = Seeded(1)
        for _ in 0..<2000 {
            let moment = random.number(-2_000_000_000...9_000_000_000)
            let hours = random.number(-9...9)
            let local = Date(unixTime: moment + hours * 3600)
            #expect(local.iso8601Text == local.ISO8601Format())
            let text = local.iso8601Text.dropLast() + "\(hours < 0 ? "-" : "+")0\(abs(hours)):00"
            #expect(Date(lenient: String(text))?.unixTime == moment, "\(text)")
        }
    }

    @Test(arguments: [("90s", 90.0), ("2d", 172_800), ("week", 604_800), ("6MO", 15_552_000), ("d", nil), ("-1h", nil)])
    func readsLengthsOfTime(text: String, seconds: Double?) { #expect(TimeSpan.seconds(in: text) == seconds) }

    @Test(arguments: [
        ("5. marraskuuta 2026", "2026-11-05"), ("5. maaliskuuta 2026", "2026-03-05"), ("5. lipnja 2026.", "2026-06-05"),
        ("5 lipca 2026", "2026-07-05"), ("5 listopada 2026", "2026-11-05"), ("5. července 2026", "2026-07-05"),
        ("2026 m. lapkričio 5 d.", "2026-11-05"), ("5 грудня 2026", "2026-12-05"), ("5 d’abril de 2026", "2026-04-05"),
        ("mar., 14 iul. 2026", "2026-07-14"), ("mar. 14/07/2026", "2026-07-14"), ("5 Sept 2026 by April", "2026-09-05"),
        ("5. listopada 2026.", nil), ("5 Marketing 2026", nil), ("2026 Hydref 5", nil),
    ])
    func aMonthIsKnownByItsWholeName(written: String, day: String?) {
        #expect(Date(lenient: written)?.iso8601Text == day.map { $0 + "T00:00:00Z" })
    }

    @Test(arguments: [
        ("5 Februarie 2026", 2), ("5. februarja 2026", 2), ("5 Tachwedd 2026", nil), ("5 октобра 2026", 10),
        ("5 Janury 2026", 1), ("5 ΑΠΡΙΛΙΟΥ 2026", 4), ("5 HAZİRAN 2026", 6), ("5 EKİM 2026", 10), ("5 KASIM 2026", 11),
        ("marraskuun 5. 2026", 11), ("martes 2026-07-05", 7),
    ])
    func anUnlistedMonthIsKnownByItsBeginning(written: String, month: Int?) {
        #expect(Date(lenient: written) == month.flatMap { Date(lenient: "2026-\($0)-5") })
    }

    @Test func onlyDatesThatAgreeShowTheOrderOfDayAndMonth() {
        #expect(DayOrder(shownBy: ["2/3/2026", "1/25/2026 9:00 AM"]) == .monthFirst)
        #expect(DayOrder(shownBy: ["2/3/2026", "25-01-2026"]) == .dayFirst)
        #expect(DayOrder(shownBy: ["1/25/2026", "25/1/2026"]) == nil)
        #expect(DayOrder(shownBy: ["3/3/2026", "2026-01-25", "25 Jan 2026", "25.01.2026", "45/1/2026"]) == nil)
        #expect(Date(lenient: "2/3/2026", assuming: .dayFirst)?.iso8601Text == "2026-03-02T00:00:00Z")
    }
}
