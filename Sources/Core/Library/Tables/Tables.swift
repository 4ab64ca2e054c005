import FoundationEssentials
import Model
import SQLite

package enum ReadOnly {}
package enum ReadWrite {}

/// One consistent view of the library. It is valid only inside ``Library/read(_:)``.
package typealias Snapshot = Tables<ReadOnly>
/// The library in the middle of one change. It is valid only inside ``Library/write(_:)``.
package typealias Transaction = Tables<ReadWrite>

/// The parts of the library. What changes a part exists only where `Access` is ``ReadWrite``.
package struct Tables<Access> {
    let database: DatabaseConnection
    /// The clock as the transaction began.
    package let now: Date
    /// See ``Library/timeOfChange``.
    var timeOfChange: Date?
    let changed = ChangedTopics()
    let remembered = RememberedAnswers()

    var milliseconds: Int { now.unixMilliseconds }

    package var feeds: FeedTable<Access> { FeedTable(tables: self) }
    package var items: ItemTable<Access> { ItemTable(tables: self) }
    package var threads: ThreadTable<Access> { ThreadTable(tables: self) }
    package var polls: PollTable<Access> { PollTable(tables: self) }
    package var watches: WatchTable<Access> { WatchTable(tables: self) }
    package var progress: ProgressTable<Access> { ProgressTable(tables: self) }
    package var articles: ArticleTable<Access> { ArticleTable(tables: self) }
    package var bookmarks: BookmarkTable<Access> { BookmarkTable(tables: self) }
    package var choices: ChoiceLog<Access> { ChoiceLog(tables: self) }
    package var filters: FilterTable<Access> { FilterTable(tables: self) }
    package var people: PersonTable<Access> { PersonTable(tables: self) }
    package var timeline: TimelineQuery<Access> { TimelineQuery(tables: self) }
    package var notes: NoteTable<Access> { NoteTable(tables: self) }
    package var revisions: RevisionTable<Access> { RevisionTable(tables: self) }
    package var index: SearchIndex<Access> { SearchIndex(tables: self) }
    var texts: TextTable<Access> { TextTable(tables: self) }
    package var damagedTexts: DamagedTexts<Access> { DamagedTexts(tables: self) }
    var counters: CounterTable<Access> { CounterTable(tables: self) }
    var postMatcher: PostMatcher<Access> { PostMatcher(tables: self) }
    var mutedWords: MutedWordTable<Access> { MutedWordTable(tables: self) }
    var commentIndex: CommentIndex<Access> { CommentIndex(tables: self) }
    package var itemTimes: ItemTimes<Access> { ItemTimes(tables: self) }
    package var recognizer: Recognizer<Access> { Recognizer(tables: self) }
    package var retention: Retention<Access> { Retention(tables: self) }
    package var refreshSpans: RefreshSpans<Access> { RefreshSpans(tables: self) }
    package var backupRecords: BackupRecords<Access> { BackupRecords(tables: self) }
    package var arrivals: ArrivalTable<Access> { ArrivalTable(tables: self) }
    package var downloads: DownloadTable<Access> { DownloadTable(tables: self) }
    package var erasedChoices: ErasedChoices<Access> { ErasedChoices(tables: self) }
    package var firings: FiringTable<Access> { FiringTable(tables: self) }
    package var itemVersions: ItemVersions<Access> { ItemVersions(tables: self) }
    package var siteMarkTimes: SiteMarkTimes<Access> { SiteMarkTimes(tables: self) }
    var hashedKeys: HashedKeys<Access> { HashedKeys(tables: self) }
    package var pendingMessages: PendingMessageTable<Access> { PendingMessageTable(tables: self) }
    package var prunedItems: PrunedItemTable<Access> { PrunedItemTable(tables: self) }
    package var rules: RuleTable<Access> { RuleTable(tables: self) }
    package var streams: StreamQuery<Access> { StreamQuery(tables: self) }
}

extension Transaction {
    package var entries: EntryWriter { EntryWriter(tables: self) }
    package var savedLinks: SavedLinkWriter { SavedLinkWriter(tables: self) }
    package var marks: MarkWriter { MarkWriter(tables: self) }
    package var openings: OpeningLog { OpeningLog(tables: self) }
    package var accountRemoval: AccountRemoval { AccountRemoval(tables: self) }
    package var restoration: Restoration { Restoration(tables: self) }
    package var undo: UndoLog { UndoLog(tables: self) }
    var aliases: Aliases { Aliases(tables: self) }
    var readMarks: ReadMarkLog { ReadMarkLog(tables: self) }
    var readFlags: ReadFlags { ReadFlags(tables: self) }
    var itemWriter: ItemWriter { ItemWriter(tables: self) }
    package var historyErasure: HistoryErasure { HistoryErasure(tables: self) }
    package var serverUndo: ServerUndoLog { ServerUndoLog(tables: self) }
    var traces: TraceRemoval { TraceRemoval(tables: self) }
    var undoRedaction: UndoRedaction { UndoRedaction(tables: self) }
}

/// What a ``Snapshot`` has worked out already.
final class RememberedAnswers {
    var mutes: Mutes?
}

/// One part of the library, which reaches the others through ``tables``.
protocol Table {
    associatedtype Access
    var tables: Tables<Access> { get }
}

extension Table {
    var database: DatabaseConnection { tables.database }
    var now: Date { tables.now }
}

extension SQL.StringInterpolation {
    mutating func appendInterpolation(_ key: ItemKey) { appendInterpolation(key.description) }
    mutating func appendInterpolation(_ key: FeedKey) { appendInterpolation(key.description) }
}

extension Date {
    package var unixMilliseconds: Int { Int(timeIntervalSince1970 * 1000) }
}
