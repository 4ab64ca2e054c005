/// Month names in the languages of Europe, and in Turkish and Indonesian.
///
/// Whole words come first, since beginnings mislead: Finnish November is "marraskuu".
enum MonthNames {
    /// Words for November in Polish and Czech, but for October in Croatian.
    static let sharedWithCroatian: Set = ["lis", "listopad", "listopada"]

    /// The month, from 1, that a lower-case word names in full or abbreviated.
    static func number(of word: String) -> Int? {
        if let month = numbers[word] { return month }
        if word.utf8.allSatisfy(\.isLetter) { return number(byBeginningOf: word) }
        // Turkish "İ" leaves its dot behind in lower case.
        let plain = String(word.unicodeScalars.filter { $0 != "\u{307}" })
        // Punctuation may cling to the name, as in Catalan "d’abril".
        let parts = plain.split { !$0.isLetter }
        return parts.lazy.compactMap { numbers[String($0)] }.first ?? number(byBeginningOf: plain)
    }

    /// The month of a name that is inflected, misspelt or from a related language.
    private static func number(byBeginningOf word: String) -> Int? {
        guard let month = stems[String(word.prefix(4))] ?? stems[String(word.prefix(3))] else { return nil }
        return misleadingBeginnings.contains(where: word.hasPrefix) ? nil : month
    }

    /// How weekdays and other words begin that look like a month, and a name whose month depends on the language.
    private static let misleadingBeginnings = ["listopad", "maan", "mard", "mark", "marte", "martë", "marţ", "marț"]

    private static let numbers = table(of: names)

    private static let stems = table(of: [
        "jan ene gen jän sty янв ιαν", "feb fév fev lut фев φεβ", "mar mär mrz mrt maa már мар μάρ μαρ",
        "apr avr abr ápr kwi апр απρ", "may mai mag mei maj máj мая май μάι μαΐ μαι μαϊ",
        "jun juin giu jún cze lipa lipn июн ιούν ιουν", "jul juil lug júl lip июл ιούλ ιουλ",
        "aug aoû aou ago sie авг αύγ αυγ", "sep set szep wrz сен σεπ", "oct okt ott out paź окт οκτ",
        "nov lis kasi marr ноя νοέ νοε", "dec dez déc dic gru aral дек δεκ",
    ])

    /// - Parameter names: For each month, its words with spaces between them.
    private static func table(of names: [String]) -> [String: Int] {
        let pairs = names.enumerated().flatMap { index, names in
            names.split(separator: " ").map { (String($0), index + 1) }
        }
        return Dictionary(pairs) { first, _ in first }
    }

    /// Each month's names, alone and as they stand in a date. They follow Unicode's CLDR, with some common variants.
    private static let names = [
        """
        ene enero gen gener gennaio ian ianuarie jaan jaanuar jaenner jan janeiro januar januari january január \
        januára janv janvier janvāris jän jänner leden ledna oca ocak sausio sausis siječanj siječnja sty \
        styczeń stycznia tammi tammikuu tammikuuta ιαν ιανουάριος ιανουαρίου січ січень січня янв январь января \
        януари
        """,
        """
        feb febbraio febr febrer febrero februar februari februarie february február februára februāris fev \
        fevereiro fevr fevrier fév févr février helmi helmikuu helmikuuta lut lutego luty vasario vasaris veebr \
        veebruar veljača veljače únor února şub şubat φεβ φεβρουάριος φεβρουαρίου лют лютий лютого фев февр \
        февраль февраля февруари
        """,
        """
        březen března kovas kovo maa maalis maaliskuu maaliskuuta maart maerz mar marca march marco marec maret \
        mars mart martie marts marz marzec marzo març março mrt mrz márc március mär märts märz ožujak ožujka \
        μάρ μάρτιος μαρ μαρτίου бер березень березня мар март марта
        """,
        """
        abr abril apr april aprile aprilie aprill apríl apríla aprīlis avr avril balandis balandžio duben dubna \
        huhti huhtikuu huhtikuuta kwi kwiecień kwietnia nis nisan travanj travnja ápr április απρ απρίλιος \
        απριλίου апр апрель апреля април квіт квітень квітня
        """,
        """
        gegužė gegužės květen května mag maggio mai maig maijs maio maj maja may mayis mayo mayıs mei máj mája \
        május svibanj svibnja touko toukokuu toukokuuta μάι μάιος μαΐ μαΐου май мая трав травень травня
        """,
        """
        birželio birželis cze czerwca czerwiec giu giugno haz haziran iun iunie juin jun june junho juni junij \
        junio juny juuni jún júna június jūn jūnijs kesä kesäkuu kesäkuuta lipanj lipnja červen června ιουν \
        ιουνίου ιούν ιούνιος июн июнь июня черв червень червня юни
        """,
        """
        heinä heinäkuu heinäkuuta iul iulie juil juill juillet jul julho juli julij julio juliol july juuli júl \
        júla július jūl jūlijs liepa liepos lip lipca lipiec lug luglio srpanj srpnja tem temmuz července \
        červenec ιουλ ιουλίου ιούλ ιούλιος июл июль июля лип липень липня юли
        """,
        """
        ago agost agosto agu agustos agustus aou aout aoû août aug august augusta augusti augusts augustus \
        augusztus avg avgust ağu ağustos elo elokuu elokuuta kolovoz kolovoza rugpjūtis rugpjūčio sie sierpień \
        sierpnia srpen srpna αυγ αυγούστου αύγ αύγουστος авг август августа серп серпень серпня
        """,
        """
        eyl eylül rugsėjis rugsėjo rujan rujna sep sept septembar september septembra septembre septembrie \
        septembris septiembre set setembre setembro setiembre settembre syys syyskuu syyskuuta szept szeptember \
        wrz wrzesień września září σεπ σεπτ σεπτέμβριος σεπτεμβρίου вер вересень вересня сен сент сентябрь \
        сентября септември
        """,
        """
        eki ekim loka lokakuu lokakuuta oct october octobre octombrie octubre okt oktobar oktober oktobris \
        oktoober október októbra ott ottobre out outubro paź październik października spalio spalis říjen října \
        οκτ οκτωβρίου οκτώβριος жовт жовтень жовтня окт октомври октябрь октября
        """,
        """
        kas kasım lapkritis lapkričio lis listopad listopada listopadu marras marraskuu marraskuuta noiembrie \
        nov novembar november novembra novembre novembris novembro noviembre studeni studenoga νοέ νοέμβριος νοε \
        νοεμβρίου лист листопад листопада ноември ноя нояб ноябрь ноября
        """,
        """
        ara aralık dec decembar december decembra decembrie decembris des desember desembre dets detsember dez \
        dezember dezembro dic dicembre diciembre déc décembre gru grudnia grudzień gruodis gruodžio joulu \
        joulukuu joulukuuta prosinac prosinca prosince prosinec δεκ δεκέμβριος δεκεμβρίου груд грудень грудня \
        дек декабрь декабря декември
        """,
    ]
}
