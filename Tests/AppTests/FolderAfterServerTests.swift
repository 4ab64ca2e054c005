import Host
import Model
import Platform
import Testing

struct FolderAfterServerTests {
    @Test func aRefreshLeavesNothingThatAServerBroughtForTheNextFolderSync() async throws {
        let world = try await World()
        try await world.follow("blog", 1...3, tags: [])
        try await world.connect()
        let shared = world.folder / "shared"
        try world.client.sync.setFolder(shared)
        _ = try await world.client.refresher.refresh(isForced: true)
        let before = shared.children.map(\.status)

        try await world.server.mark(.saved, [2])
        _ = try await world.client.refresher.refresh(isForced: true)
        let afterRefresh = shared.children.map(\.status)
        _ = try await world.client.sync.run()
        #expect(afterRefresh != before)
        #expect(shared.children.map(\.status) == afterRefresh)
    }
}
