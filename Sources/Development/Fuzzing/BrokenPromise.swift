struct BrokenPromise: Error {
    let promise: String
}

func require(_ isKept: Bool, _ promise: String) throws {
    if !isKept { throw BrokenPromise(promise: promise) }
}
