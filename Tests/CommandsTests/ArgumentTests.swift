import AggKit
import Testing

@testable import Commands

struct ArgumentTests {
    private enum Shade: String, CaseIterable {
        case light, dark
    }

    private static let loud = Option("loud", help: "Be loud")
    private static let quiet = Option("quiet", help: "Be quiet")
    private static let size = Option("size", "N", "How large")
    private static let shade = Option("shade", oneOf: Shade.self, "Which shade")

    private func parse(_ words: [String], takesQuery: Bool = false) throws -> Arguments {
        let command = Command(
            name: "paint", operands: "WALL [WALL]", count: 1...2, takesQuery: takesQuery, summary: "Paint",
            options: [Self.loud, Self.quiet, Self.size, Self.shade], examples: []
        ) { _ in }
        return try Arguments(words, for: command)
    }

    @Test func optionsMayStandAnywhereAmongOperands() throws {
        let arguments = try parse(["--loud", "north", "--size", "3", "south", "--offline"])
        #expect(arguments.operands == ["north", "south"])
        #expect(arguments[Self.size] == "3")
        #expect(arguments.has(Self.loud))
        #expect(arguments.has(.offline))
        #expect(!arguments.has(Self.quiet))
    }

    @Test(arguments: [(["--size=a=b"], "a=b"), (["--size="], ""), (["--size", "--loud"], "--loud")])
    func aValueIsTakenAsItStands(words: [String], value: String) throws {
        #expect(try parse(["north"] + words)[Self.size] == value)
    }

    @Test func aRepeatedOptionKeepsEveryValueAndTheLastWins() throws {
        let arguments = try parse(["north", "--size", "1", "--size=2"])
        #expect(arguments.all(Self.size) == ["1", "2"])
        #expect(arguments[Self.size] == "2")
    }

    @Test func twoHyphensEndTheOptions() throws {
        let arguments = try parse(["north", "--", "--loud"])
        #expect(arguments.operands == ["north", "--loud"])
        #expect(arguments.literalOperands == ["--loud"])
        #expect(!arguments.has(Self.loud))
    }

    @Test func aLoneHyphenIsAnOperand() throws { #expect(try parse(["-"]).operands == ["-"]) }

    @Test func aQueryMayBeginWithAHyphen() throws {
        #expect(try parse(["-tag:work"], takesQuery: true).operands == ["-tag:work"])
    }

    @Test(arguments: ["-h", "--help"])
    func helpNeedsNoOperands(flag: String) throws { #expect(try parse([flag]).has(.help)) }

    @Test(arguments: [
        ([], "`agg paint` needs WALL [WALL]."),
        (["a", "b", "c"], "`agg paint` did not expect `c`."),
        (["a", "--size"], "--size needs a value: --size N."),
        (["a", "--loud=yes"], "--loud takes no value."),
        (["a", "--quiett"], "`agg paint` has no option --quiett. Did you mean --quiet?"),
        (["a", "-quiet"], "`agg paint` has no option -quiet. Did you mean --quiet?"),
        (["a", "--password=hush"], "`agg paint` has no option --password."),
    ])
    func misuseIsExplained(words: [String], problem: String) {
        let expected = AggError(.misuse, problem, remedy: "`agg paint --help` shows how to use it.")
        #expect(throws: expected) { try parse(words) }
    }

    @Test func anUnexpectedOperandIsNamedWithoutItsPassword() throws {
        let error = try #require(throws: AggError.self) { try parse(["a", "b", "https://ann:hush@a.example/"]) }
        #expect(error.problem.contains("a.example"))
        #expect(!error.problem.contains("hush"))
    }

    @Test(arguments: ["0", "-1", "1.5", "many", "99999999999"])
    func aNumberMustBeWholeAndInRange(text: String) {
        #expect(throws: AggError(.misuse, "--size needs a whole number, 1 or more, not `\(text)`.")) {
            try parse(["a", "--size", text]).number(Self.size)
        }
    }

    @Test func valuesAreConverted() throws {
        #expect(try parse(["a", "--size", "12"]).number(Self.size) == 12)
        #expect(try parse(["a", "--shade", "DARK"]).choice(Self.shade) == Shade.dark)
        #expect(try parse(["a"]).number(Self.size) == nil)
    }

    @Test func aWrongChoiceListsTheRightOnes() {
        #expect(throws: AggError(.misuse, "--shade needs light or dark, not `dim`.")) {
            try parse(["a", "--shade", "dim"]).choice(Self.shade) as Shade?
        }
    }

    @Test func oppositeFlagsGiveOneState() throws {
        func state(_ flags: String...) throws -> Bool? {
            try parse(["a"] + flags).switchState(on: Self.loud, off: Self.quiet)
        }
        #expect(try state() == nil)
        #expect(try state("--loud") == true)
        #expect(try state("--quiet") == false)
        #expect(throws: AggError(.misuse, "--loud and --quiet cannot be used together.")) {
            try state("--quiet", "--loud")
        }
    }

    @Test(arguments: [
        ("refrsh", "refresh"), ("rm", "remove"), ("c22", "show c22"), ("version", "--version"), ("xylophone", nil),
        ("note", nil), ("ovte", "vote"), ("vot", "vote"),
    ])
    func aWordThatIsNoCommandGetsASuggestion(word: String, suggestion: String?) {
        #expect(Command.guess(for: word) == suggestion)
    }

    @Test(arguments: [(AggError.Kind.failed, 1), (.notFound, 1), (.misuse, 2), (.loginRequired, 4)])
    func anErrorsKindGivesTheExitStatus(kind: AggError.Kind, status: Int) {
        #expect(Int(ExitStatus(AggError(kind, "No.")).rawValue) == status)
    }
}
