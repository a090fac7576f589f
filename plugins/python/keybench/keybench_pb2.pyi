from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

BACKGROUND_OPTIONAL: Background
BACKGROUND_REQUIRED: Background
BACKGROUND_UNUSED: Background
DESCRIPTOR: _descriptor.FileDescriptor
TEXT_ANY: Text
TEXT_FIXED: Text
TEXT_FREE: Text

class Attempts(_message.Message):
    __slots__ = ["count", "features", "keystrokes"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    KEYSTROKES_FIELD_NUMBER: _ClassVar[int]
    count: int
    features: bytes
    keystrokes: Keystrokes
    def __init__(self, count: _Optional[int] = ..., features: _Optional[bytes] = ..., keystrokes: _Optional[_Union[Keystrokes, _Mapping]] = ...) -> None: ...

class Configured(_message.Message):
    __slots__ = ["declined", "saves"]
    DECLINED_FIELD_NUMBER: _ClassVar[int]
    SAVES_FIELD_NUMBER: _ClassVar[int]
    declined: str
    saves: bool
    def __init__(self, declined: _Optional[str] = ..., saves: bool = ...) -> None: ...

class Description(_message.Message):
    __slots__ = ["files", "method", "name", "parameters", "source", "summary", "version", "versions"]
    class VersionsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    method: MethodTraits
    name: str
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    source: SourceTraits
    summary: str
    version: str
    versions: _containers.ScalarMap[str, str]
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., summary: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., files: _Optional[_Iterable[str]] = ..., method: _Optional[_Union[MethodTraits, _Mapping]] = ..., source: _Optional[_Union[SourceTraits, _Mapping]] = ..., versions: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Empty(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class EnrollRequest(_message.Message):
    __slots__ = ["attempts", "next", "seed"]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    attempts: Attempts
    next: ScoreRequest
    seed: int
    def __init__(self, attempts: _Optional[_Union[Attempts, _Mapping]] = ..., seed: _Optional[int] = ..., next: _Optional[_Union[ScoreRequest, _Mapping]] = ...) -> None: ...

class Enrolled(_message.Message):
    __slots__ = ["importances", "next", "refused"]
    IMPORTANCES_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    REFUSED_FIELD_NUMBER: _ClassVar[int]
    importances: bytes
    next: Scores
    refused: bool
    def __init__(self, refused: bool = ..., importances: _Optional[bytes] = ..., next: _Optional[_Union[Scores, _Mapping]] = ...) -> None: ...

class Folder(_message.Message):
    __slots__ = ["path"]
    PATH_FIELD_NUMBER: _ClassVar[int]
    path: str
    def __init__(self, path: _Optional[str] = ...) -> None: ...

class Keystrokes(_message.Message):
    __slots__ = ["channels", "keys", "lengths", "press", "release"]
    class ChannelsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    PRESS_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    channels: _containers.ScalarMap[str, bytes]
    keys: bytes
    lengths: bytes
    press: bytes
    release: bytes
    def __init__(self, lengths: _Optional[bytes] = ..., keys: _Optional[bytes] = ..., press: _Optional[bytes] = ..., release: _Optional[bytes] = ..., channels: _Optional[_Mapping[str, bytes]] = ...) -> None: ...

class MethodTraits(_message.Message):
    __slots__ = ["background", "background_limit", "background_typists", "channels", "contract", "control", "embeds", "enrolls_on_one", "features_only", "max_processes", "pretrained_on", "text", "tuned_on", "unsealed"]
    BACKGROUND_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_LIMIT_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_TYPISTS_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    CONTROL_FIELD_NUMBER: _ClassVar[int]
    EMBEDS_FIELD_NUMBER: _ClassVar[int]
    ENROLLS_ON_ONE_FIELD_NUMBER: _ClassVar[int]
    FEATURES_ONLY_FIELD_NUMBER: _ClassVar[int]
    MAX_PROCESSES_FIELD_NUMBER: _ClassVar[int]
    PRETRAINED_ON_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TUNED_ON_FIELD_NUMBER: _ClassVar[int]
    UNSEALED_FIELD_NUMBER: _ClassVar[int]
    background: Background
    background_limit: int
    background_typists: int
    channels: _containers.RepeatedScalarFieldContainer[str]
    contract: int
    control: bool
    embeds: bool
    enrolls_on_one: bool
    features_only: bool
    max_processes: int
    pretrained_on: _containers.RepeatedScalarFieldContainer[str]
    text: Text
    tuned_on: _containers.RepeatedScalarFieldContainer[str]
    unsealed: bool
    def __init__(self, contract: _Optional[int] = ..., background: _Optional[_Union[Background, str]] = ..., background_limit: _Optional[int] = ..., background_typists: _Optional[int] = ..., text: _Optional[_Union[Text, str]] = ..., channels: _Optional[_Iterable[str]] = ..., features_only: bool = ..., max_processes: _Optional[int] = ..., pretrained_on: _Optional[_Iterable[str]] = ..., tuned_on: _Optional[_Iterable[str]] = ..., control: bool = ..., enrolls_on_one: bool = ..., embeds: bool = ..., unsealed: bool = ...) -> None: ...

class Note(_message.Message):
    __slots__ = ["count", "dropped", "what"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    WHAT_FIELD_NUMBER: _ClassVar[int]
    count: int
    dropped: bool
    what: str
    def __init__(self, what: _Optional[str] = ..., count: _Optional[int] = ..., dropped: bool = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ["choices", "default", "help", "max", "min", "name", "type"]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_FIELD_NUMBER: _ClassVar[int]
    HELP_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    choices: _containers.RepeatedScalarFieldContainer[str]
    default: str
    help: str
    max: float
    min: float
    name: str
    type: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., default: _Optional[str] = ..., help: _Optional[str] = ..., choices: _Optional[_Iterable[str]] = ..., min: _Optional[float] = ..., max: _Optional[float] = ...) -> None: ...

class ReadReply(_message.Message):
    __slots__ = ["recordings", "summary"]
    RECORDINGS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    recordings: Recordings
    summary: Summary
    def __init__(self, recordings: _Optional[_Union[Recordings, _Mapping]] = ..., summary: _Optional[_Union[Summary, _Mapping]] = ...) -> None: ...

class ReadRequest(_message.Message):
    __slots__ = ["parameters", "path"]
    class ParametersEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    parameters: _containers.ScalarMap[str, str]
    path: str
    def __init__(self, path: _Optional[str] = ..., parameters: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Recordings(_message.Message):
    __slots__ = ["key_names", "keyboards", "keystrokes", "samples", "sessions", "subjects"]
    KEYBOARDS_FIELD_NUMBER: _ClassVar[int]
    KEYSTROKES_FIELD_NUMBER: _ClassVar[int]
    KEY_NAMES_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    SUBJECTS_FIELD_NUMBER: _ClassVar[int]
    key_names: _containers.RepeatedScalarFieldContainer[str]
    keyboards: _containers.RepeatedScalarFieldContainer[str]
    keystrokes: Keystrokes
    samples: _containers.RepeatedScalarFieldContainer[str]
    sessions: _containers.RepeatedScalarFieldContainer[str]
    subjects: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, subjects: _Optional[_Iterable[str]] = ..., keyboards: _Optional[_Iterable[str]] = ..., sessions: _Optional[_Iterable[str]] = ..., samples: _Optional[_Iterable[str]] = ..., key_names: _Optional[_Iterable[str]] = ..., keystrokes: _Optional[_Union[Keystrokes, _Mapping]] = ...) -> None: ...

class ScoreRequest(_message.Message):
    __slots__ = ["attempts", "stocked"]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    STOCKED_FIELD_NUMBER: _ClassVar[int]
    attempts: Attempts
    stocked: bytes
    def __init__(self, stocked: _Optional[bytes] = ..., attempts: _Optional[_Union[Attempts, _Mapping]] = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ["deterministic", "no_draws", "scores"]
    DETERMINISTIC_FIELD_NUMBER: _ClassVar[int]
    NO_DRAWS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    deterministic: bool
    no_draws: bool
    scores: bytes
    def __init__(self, scores: _Optional[bytes] = ..., deterministic: bool = ..., no_draws: bool = ...) -> None: ...

class Setup(_message.Message):
    __slots__ = ["channels", "feature_names", "key_names", "parameters", "seed", "text"]
    class ParametersEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    FEATURE_NAMES_FIELD_NUMBER: _ClassVar[int]
    KEY_NAMES_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    channels: _containers.RepeatedScalarFieldContainer[str]
    feature_names: _containers.RepeatedScalarFieldContainer[str]
    key_names: _containers.RepeatedScalarFieldContainer[str]
    parameters: _containers.ScalarMap[str, str]
    seed: int
    text: Text
    def __init__(self, parameters: _Optional[_Mapping[str, str]] = ..., seed: _Optional[int] = ..., text: _Optional[_Union[Text, str]] = ..., feature_names: _Optional[_Iterable[str]] = ..., key_names: _Optional[_Iterable[str]] = ..., channels: _Optional[_Iterable[str]] = ...) -> None: ...

class SourceTraits(_message.Message):
    __slots__ = ["contract"]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    contract: int
    def __init__(self, contract: _Optional[int] = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ["notes", "remarks", "samples_by_time", "sessions_by_time", "synthetic"]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REMARKS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_BY_TIME_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_BY_TIME_FIELD_NUMBER: _ClassVar[int]
    SYNTHETIC_FIELD_NUMBER: _ClassVar[int]
    notes: _containers.RepeatedCompositeFieldContainer[Note]
    remarks: _containers.RepeatedScalarFieldContainer[str]
    samples_by_time: bool
    sessions_by_time: bool
    synthetic: bool
    def __init__(self, synthetic: bool = ..., sessions_by_time: bool = ..., samples_by_time: bool = ..., notes: _Optional[_Iterable[_Union[Note, _Mapping]]] = ..., remarks: _Optional[_Iterable[str]] = ...) -> None: ...

class TrainRequest(_message.Message):
    __slots__ = ["attempts", "seed", "sessions", "typists"]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    TYPISTS_FIELD_NUMBER: _ClassVar[int]
    attempts: Attempts
    seed: int
    sessions: bytes
    typists: bytes
    def __init__(self, attempts: _Optional[_Union[Attempts, _Mapping]] = ..., typists: _Optional[bytes] = ..., sessions: _Optional[bytes] = ..., seed: _Optional[int] = ...) -> None: ...

class Background(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Text(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
