extension Invocation {
    /// Throws a misuse error if any of `options` was given.
    ///
    /// - Parameter purpose: What they go with, such as "`agg plugin new`".
    func refuse(_ options: [Option], whichGoWith purpose: String) throws {
        guard let given = options.first(where: arguments.has) else { return }
        throw command.misuse("--\(given.name) goes only with \(purpose).")
    }

    /// Throws a misuse error if one name is both added and removed, in any letter case.
    func refuseOverlap(of added: [String], with removal: Option) throws {
        let removed = Set(arguments.all(removal).map { $0.lowercased() })
        guard let name = added.first(where: { removed.contains($0.lowercased()) }) else { return }
        throw command.misuse("`\(name)` cannot be both added and removed with --\(removal.name).")
    }
}
