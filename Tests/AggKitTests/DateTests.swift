import AggKit
import FoundationEssentials
import StandIn
import Support
import Testing

struct DateTests {
    @Test(arguments: [
        "Tue, 03 Mar 2026 14:05:00 GMT", "Tue, 3 Mar 26 09:05 EST", "Tuesday, March 3rd, 2026 2:05 pm",
        "2026-03-03T15:05:00.123+01:00", "2026-03-03 14:05:00", "20260303T140500Z", "1772546700", "1772546700000",
        "mar., 03 mars 2026 15:05:00 +0100", "03.03.2026 15:05 Europe/Berlin", "Tue Mar  3 14:05:00 UTC 2026",
        "Mon, 03 Mar 2026 19:35:00 +05:30 (IST)",
    ])
    func readsEachSpellingOfOneMoment(text: String) {
        #expect(Date(lenient: text)?.iso8601Text == "2026-03-03T14:05:00Z")
    }

    @Test(arguments: ["", "soon", "01/02/2026", "2026-02-30", "2026-13-01", "3 Mar 2026 25:61", "0000-00-00"])
    func refusesToGuess(text: String) { #expect(Date(lenient: text) == nil) }

    @Test func anyMomentSurvivesWritingInAnyZone() {
        var random = Seeded(1)
        for _ in 0..<2000 {
            let (moment, hours) = (random.number(-2_000_000_000...9_000_000_000), random.number(-9...9))
            let local = Date(unixTime: moment + hours * 3600)
            #expect(local.iso8601Text == local.ISO8601Format())
            let text = local.iso8601Text.dropLast() + "\(hours < 0 ? "-" : "+")0\(abs(hours)):00"
            #expect(Date(lenient: String(text))?.unixTime == moment, "\(text)")
        }
    }

    @Test(arguments: [("90s", 90.0), ("2d", 172_800), ("week", 604_800), ("6MO", 15_552_000), ("d", nil), ("-1h", nil)])
    func readsLengthsOfTime(text: String, seconds: Double?) { #expect(TimeSpan.seconds(in: text) == seconds) }
}
