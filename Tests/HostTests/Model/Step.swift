import Model

@testable import Host

/// One thing that happens on one of two devices.
struct Step: CustomStringConvertible {
    let device: Int
    /// Whether a second process in the device's home does it.
    let isInSecondProcess: Bool
    let action: Action

    var description: String {
        let process = isInSecondProcess ? ", second process" : ""
        return "device \(device)\(process): \(action)".replacing("HostTests.", with: "")
    }
}

/// Feeds are named by their ids, and items by the ids that their publishers gave them.
enum Action {
    /// Where a repair is stopped before it is run again.
    enum RepairStop: CaseIterable {
        case nowhere, whileBuilding, beforeSwapping, whileSwapping
    }

    case add(String, FeedEdit)
    case edit(String, FeedEdit)
    case remove([String])

    case mark(Marks.Mark, [ModelItem])
    case markWhere(Marks.Mark, ModelQuery)
    case readAll(ModelPlace)
    case mute(ModelQuery)
    case unmute(ModelQuery)
    case saveView(String, ModelQuery)
    case removeView(String)
    case undo
    /// The index counts the offers that this home has made.
    case undoOffer(Int)

    case importOPML(String, name: String, tag: String)
    case export
    /// The index counts the exports of both devices.
    case importBackup(Int)
    case restoreIntoNewHome
    case setSyncing(Bool)
    case sync

    case logIn(String)
    case logOut
    case vote(Bool, ModelItem)
    case checkInbox([ModelItem])
    case visitList([ModelItem])
    case search([ModelItem])
    case readThread
    case clearCache
    case setRetention(days: Int?)

    case refresh
    /// A publisher changes its site, and the device refreshes.
    case publish(ModelSite)
    case wait(days: Int)

    case restart
    case cancelRefresh(waitingFor: String)
    case failWrite
    case killDuringWrite
    case repair(RepairStop)
}

/// What the user is told.
enum Reply: Equatable {
    case done
    case refused
    case marked(changed: Int, offersUndo: Bool)
    case muted(matches: Int, offersUndo: Bool)
    case undid(String?)
}
