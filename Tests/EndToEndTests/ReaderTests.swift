import AggKit
import Platform
import StandIn
import Synchronization
import Testing

@Suite(.serialized) struct ReaderTests {
    private let box: Sandbox

    init() throws { box = try Sandbox() }

    private func reading(_ arguments: String = "", _ work: (Tmux) async throws -> Void) async throws {
        try await Tmux.running("agg tui \(arguments)", in: box) { terminal in
            try await terminal.wait(for: "postcard")
            try await work(terminal)
        }
    }

    @Test func neitherEscapeNorAKeyWithAltQuits() async throws {
        try await reading { terminal in
            try await terminal.press("Escape", "M-j", "c")
            try await terminal.wait(for: "I mute anything")
        }
    }

    @Test func browsesPagesAndResizes() async throws {
        try await reading { terminal in
            try await terminal.press("j", "s", "c")
            try await terminal.wait(for: "I mute anything")
            try await terminal.resize(columns: 50, rows: 20)
            try await terminal.wait(for: "Feeds", isShown: false)
            try await terminal.press("q", "G")
            try await terminal.wait(for: "30/59")
        }
        #expect(try await box.rows("list", "--saved").map { [$0.id, "\($0.read)"] } == [["hn:102", "true"]])
    }

    @Test func aLinkOpensAtItsCommentWhoseLinksOpenAndCopy() async throws {
        try await reading("'agg://item?id=101#204'") { terminal in
            try await terminal.wait(for: "4/10")
            try await terminal.press("1", "y")
            try await terminal.wait(for: "Copied")
            #expect(try await terminal.tmux("show-buffer") == "https://news.ycombinator.com/item?id=204")
            try await eventually("the browser") { try box.log("browsed") == ["https://notes.example.org/torn-writes"] }
            try await terminal.press("a")
            try await terminal.wait(for: "Last winter")
        }
    }

    @Test func logsInVotesAndRepliesWithoutLeaving() async throws {
        try box.script("editor", #"sed -i '1s/^/Well put./' "$1""#)
        try await Tmux.running("EDITOR=editor agg tui", in: box) { terminal in
            try await terminal.wait(for: "postcard")
            try await terminal.press("v")
            #expect(try await !terminal.wait(for: "Press I to log in").contains("▲"))
            try await terminal.press("I")
            for line in [Forum.user, Forum.password] { try await terminal.type(line) }
            try await terminal.wait(for: "Logged in")
            try await terminal.press("v")
            try await terminal.wait(for: "Upvoted")
            try await terminal.press("R")
            try await terminal.wait(for: "Post this reply")
            try await terminal.type("y")
            try await terminal.wait(for: "Posted")
        }
        #expect(box.sites.forum.withLock { $0.votes == [101] && $0.posts.last?.text == "Well put." })
    }

    @Test func undoTakesBackWhatThisReaderOffered() async throws {
        try await reading { terminal in
            try await terminal.press("A")
            try await terminal.wait(for: "u undoes it")
            try await box.agg("mute", "lighthouses")
            try await terminal.press("u")
            try await terminal.wait(for: "Undid marking")
        }
        #expect(try await box.agg("mute") == "lighthouses\n")
    }

    @Test func aRemovedFeedComesBackWithUndoAndGoesWithRedo() async throws {
        try await reading { terminal in
            try await box.agg("add", kitchen)
            try await terminal.wait(for: "Slow Kitchen")
            try await terminal.press(":")
            try await terminal.type("slow kit")
            try await terminal.press("X")
            try await terminal.wait(for: "Unsubscribed from Slow Kitchen")
            try await terminal.wait(for: "brûlée", isShown: false)
            try await terminal.press("u")
            try await terminal.wait(for: "brûlée")
            try await terminal.press("C-r")
            try await terminal.wait(for: "Redid")
        }
        #expect(try await !box.agg("feeds").contains("Slow Kitchen"))
    }

    @Test func anEditOfAFeedThatIsRemovedElsewhereDoesNotBlockUndo() async throws {
        try await reading { terminal in
            try await box.agg("add", kitchen)
            try await terminal.wait(for: "Slow Kitchen")
            try await terminal.press(":")
            try await terminal.type("slow kit")
            try await terminal.press("*")
            try await terminal.wait(for: "Pinned")
            try await box.agg("remove", kitchen)
            try await terminal.press("u")
            try await terminal.wait(for: "can no longer be undone")
            try await terminal.press("u")
            try await terminal.wait(for: "left to undo")
        }
    }

    @Test func aFeedThatCannotBeFetchedDoesNotGoOnLoading() async throws {
        try await Tmux.running("agg tui hn:ask --offline", in: box) { terminal in
            try await terminal.wait(for: "Timeline")
            try await terminal.wait(for: "Loading", isShown: false)
        }
    }

    @Test func aSearchFindsTheCommentInTheThreadThatWasJustRead() async throws {
        try await reading { terminal in
            try await terminal.press("c")
            try await terminal.wait(for: "design goal")
            try await terminal.press("q", "/")
            try await terminal.type("\"design goal\"")
            try await terminal.wait(for: "1/1")
            try await terminal.press("Enter")
            try await terminal.wait(for: "2/10")
            try await terminal.press("y")
            try await terminal.wait(for: "item?id=20")
        }
    }

    @Test func listsGoOnWorkingWhileAMarkWaitsForAnotherProgram() async throws {
        try await reading { terminal in
            let hold = "echo 'BEGIN IMMEDIATE;'; echo '.system touch locked'; until [ -e done ]; do sleep 0.1; done"
            async let writer = box.succeed(["sh", "-c", "(echo '.timeout 9000'; \(hold)) | sqlite3 home/library.db"])
            try await eventually("the lock") { (box.folder / "locked").exists }
            try await terminal.press("s", "/")
            try await terminal.type("stepper")
            try await terminal.wait(for: "1/1")
            try (box.folder / "done").write("")
            _ = try await writer
            try await eventually("the bookmark") { try await box.rows("list", "--saved").count == 1 }
        }
    }

    @Test func noticesOtherProcessesAndTheirSettings() async throws {
        try await reading { terminal in
            try await box.agg("add", kitchen)
            try await terminal.wait(for: "Slow Kitchen")
            #expect(try await !terminal.wait(for: "2 new").contains("brûlée"))
            try await box.agg("config", "set", "key.thread", "s")
            try await terminal.wait(for: "s comments")
            try await terminal.press("s")
            try await terminal.wait(for: "The part I didn't expect")
        }
    }

    @Test func addsSearchesMutesMarksAndUndoes() async throws {
        try await reading { terminal in
            try await terminal.press("M")
            try await terminal.wait(for: "postcard", isShown: false)
            try await terminal.press("u")
            try await terminal.wait(for: "postcard")
            try await terminal.press("A")
            try await terminal.wait(for: "Marked 30 items read")
            try await terminal.press("+")
            try await terminal.type("notes.example.org")
            try await terminal.wait(for: "Torn writes")
            try await terminal.press("/")
            try await terminal.type("stepper")
            try await terminal.wait(for: "1/1")
            try await terminal.press("S")
            try await terminal.type("lighthouses")
            try await terminal.wait(for: "1/9")
            try await terminal.press("|")
            try await terminal.type("tr a-z A-Z")
            try await terminal.wait(for: "KEEPER OF LIGHTHOUSES")
            try await terminal.press("Enter")
            try await terminal.wait(for: "1/9")
        }
    }

    @Test func settingsChangeInPlaceAndTheLastFeedIsRemembered() async throws {
        try await box.agg("add", kitchen)
        let earlierSettings = try await box.agg("config").split(separator: "\n").prefix { !$0.hasPrefix("rows") }
        try await reading("hn:top") { terminal in
            try await terminal.press(",")
            for _ in earlierSettings { try await terminal.press("j") }
            try await terminal.press("Enter")
            try await terminal.wait(for: "roomy")
            try await terminal.press("q", "h")
            try await terminal.wait(for: "Slow Kitchen")
            try await terminal.press("j", "Q")
            try await terminal.wait(for: "Feeds", isShown: false)
            try await terminal.type("agg tui")
            try await terminal.wait(for: "Slow Kitchen ━")
        }
        #expect(try await box.agg("config", "get", "rows") == "roomy\n")
    }

    @Test func anUpgradeIsAnnouncedOnceAndNeverToAScript() async throws {
        // The reader may be closing the library just then, so sqlite3 must be ready to wait.
        let sqlite = ["sqlite3", "-cmd", ".timeout 9000", "home/library.db"]
        try await reading { terminal in
            try await eventually("the version to be noted") {
                try await !box.succeed(sqlite + ["SELECT value FROM notes WHERE key = 'version'"]).isEmpty
            }
            #expect(try await !terminal.screen().contains("Updated"))
        }
        try await box.succeed(sqlite + ["UPDATE notes SET value = '0.9.0' WHERE key = 'version'"])
        #expect(try await box.attempt("list").errors == "")
        try await reading { try await $0.wait(for: "Updated to agg") }
        try await reading { terminal throws in #expect(try await !terminal.screen().contains("Updated")) }
    }

    @Test(arguments: ["q", "C-c", "C-z", "TERM"])
    func theTerminalIsRestored(ending: String) async throws {
        let modes = "#{alternate_on}#{cursor_flag}#{mouse_any_flag}#{keypad_flag}"
        try await Tmux.running("stty -g >before; sh -c 'echo $$ >pid; exec agg tui'", in: box) { terminal in
            try await terminal.wait(for: "postcard")
            #expect(try await terminal.tmux("display", "-p", modes) == "1011\n")
            if ending == "TERM" {
                try await box.succeed(["sh", "-c", "kill $(cat pid)"])
            } else {
                try await terminal.press(ending)
            }
            try await eventually("the modes to be reset") {
                try await terminal.tmux("display", "-p", modes) == "0100\n"
            }
            try await terminal.type("stty -g | cmp - before && echo the' 'same")
            try await terminal.wait(for: "the same")
            guard ending == "C-z" else { return }
            try await terminal.type("fg")
            try await terminal.wait(for: "1/30")
            try await terminal.press("j")
            try await terminal.wait(for: "2/30")
        }
    }
}
