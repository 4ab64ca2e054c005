/// A time zone that a date may name.
///
/// A table rather than the system's database, so that text from a server never chooses a file to read.
struct Zone {
    enum SummerTime {
        case never, american, european, australian
    }

    private let standardOffset: Int
    private let summerTime: SummerTime

    /// Seconds east of UTC at a local time, under today's rules and to the day.
    func offset(at time: CivilTime) -> Int {
        func isFromSunday(onOrAfter day: Int, of month: Int) -> Bool {
            guard time.month == month else { return time.month > month }
            let weekday = CivilTime(year: time.year, month: month, day: day).weekday
            return time.day >= day + (7 - weekday) % 7
        }
        let isSummer =
            switch summerTime {
            case .never: false
            case .american: isFromSunday(onOrAfter: 8, of: 3) && !isFromSunday(onOrAfter: 1, of: 11)
            case .european: isFromSunday(onOrAfter: 25, of: 3) && !isFromSunday(onOrAfter: 25, of: 10)
            case .australian: !isFromSunday(onOrAfter: 1, of: 4) || isFromSunday(onOrAfter: 1, of: 10)
            }
        return standardOffset + (isSummer ? 3600 : 0)
    }

    /// Zones by lower-case name. Abbreviations are fixed offsets in any season, as RFC 822 has them.
    static let named: [String: Zone] = {
        let centralEurope = "amsterdam berlin brussels budapest copenhagen madrid oslo paris prague rome stockholm"
        let rows: [(hours: Double, summerTime: SummerTime, region: String, names: String)] = [
            (0, .never, "", "z ut utc gmt wet"), (1, .never, "", "cet met mez bst west wat"),
            (2, .never, "", "cest mest mesz eet sast"), (3, .never, "", "eest msk eat"), (5, .never, "", "pkt"),
            (5.5, .never, "", "ist"), (7, .never, "", "wib ict"), (8, .never, "", "hkt sgt awst pht"),
            (9, .never, "", "jst kst"), (9.5, .never, "", "acst"), (10, .never, "", "aest"),
            (10.5, .never, "", "acdt"), (11, .never, "", "aedt"), (12, .never, "", "nzst"), (13, .never, "", "nzdt"),
            (-2.5, .never, "", "ndt"), (-3, .never, "", "adt brt art"), (-3.5, .never, "", "nst"),
            (-4, .never, "", "edt ast"), (-5, .never, "", "est cdt"), (-6, .never, "", "cst mdt"),
            (-7, .never, "", "mst pdt"), (-8, .never, "", "pst akdt"), (-9, .never, "", "akst"),
            (-10, .never, "", "hst"), (-5, .american, "", "et us/eastern"), (-6, .american, "", "ct us/central"),
            (-7, .american, "", "mt us/mountain"), (-8, .american, "", "pt us/pacific"),
            (-5, .american, "america/", "new_york toronto detroit montreal"), (-6, .american, "america/", "chicago"),
            (-7, .american, "america/", "denver edmonton"), (-8, .american, "america/", "los_angeles vancouver"),
            (-7, .never, "america/", "phoenix"), (-6, .never, "america/", "mexico_city"),
            (-3, .never, "america/", "sao_paulo"), (0, .european, "europe/", "london dublin lisbon"),
            (1, .european, "europe/", centralEurope + " vienna warsaw zurich"),
            (2, .european, "europe/", "athens bucharest helsinki kiev kyiv"),
            (3, .never, "europe/", "moscow istanbul"), (4, .never, "asia/", "dubai"),
            (5.5, .never, "asia/", "kolkata calcutta"), (7, .never, "asia/", "bangkok jakarta"),
            (8, .never, "asia/", "shanghai hong_kong singapore taipei manila"), (9, .never, "asia/", "tokyo seoul"),
            (10, .australian, "australia/", "sydney melbourne"),
        ]
        var zones: [String: Zone] = [:]
        for row in rows {
            for name in row.names.split(separator: " ") {
                zones[row.region + name] = Zone(standardOffset: Int(row.hours * 3600), summerTime: row.summerTime)
            }
        }
        return zones
    }()
}
