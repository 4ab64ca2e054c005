import Actions
import AggKit
import Host
import Model

extension EffectPerformer {
    /// Sends what the library knows of the person at once, and then the whole page.
    func loadProfile(_ request: ProfileRequest) async {
        let loader = ProfileLoader(host: host)
        let result = await result {
            let person = try await person(for: request)
            send(.profileLoaded(request, .success(try await loader.stored(person)), isLoading: true))
            return try await loader.load(person)
        }
        if let result { send(.profileLoaded(request, result, isLoading: false)) }
    }

    private func person(for request: ProfileRequest) async throws -> Person {
        switch request {
        case .person(let person):
            return person
        case .own(let shown):
            let accounts = try await host.profiles.ownAccounts()
            return shown.map { accounts.element(after: $0) } ?? accounts[0]
        }
    }
}
