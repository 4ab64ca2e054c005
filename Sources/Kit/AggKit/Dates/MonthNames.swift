/// Month names in the languages that most often leak into feeds.
enum MonthNames {
    /// The month, from 1, that a lower-case word names in full or abbreviated.
    static func number(of word: String) -> Int? {
        // Longer stems first: French "juin" and "juil" share three letters.
        stems[String(word.prefix(4))] ?? stems[String(word.prefix(3))]
    }

    private static let stems: [String: Int] = {
        let months = [
            "jan ene gen jän sty янв ιαν", "feb fév fev lut фев φεβ", "mar mär mrz mrt maa már мар μάρ μαρ",
            "apr avr abr ápr kwi апр απρ", "may mai mag mei maj máj мая май μάι μαΐ",
            "jun juin giu jún cze июн ιούν ιουν", "jul juil lug júl lip июл ιούλ ιουλ",
            "aug aoû aou ago sie авг αύγ αυγ", "sep set szep wrz сен σεπ", "oct okt ott out paź окт οκτ",
            "nov lis ноя νοέ νοε", "dec dez déc dic gru дек δεκ",
        ]
        let pairs = months.enumerated().flatMap { index, names in
            names.split(separator: " ").map { (String($0), index + 1) }
        }
        return Dictionary(pairs) { first, _ in first }
    }()
}
