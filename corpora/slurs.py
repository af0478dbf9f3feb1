"""Slurs, which the word lists hold and a guess must never spell. The lists are model-written.

A `*` stands for any letters. Words whose everyday sense is innocent are left out, and so is plain
swearing: a server's blocklist is the place for both.
"""

_EVERYWHERE = (
    "*nigger* *nigga* niggr* niggo* niggu* niggir* niglet* *faggot* faggit* fagget* faggat* "
    "faggut* tranny trannie*"
)

_BY_LANGUAGE = {
    "en": "fag fags faggy fagg fagot fagots dyke dykes shemale* ladyboy* poofter* lesbo lesbos "
    "homo homos nig nigs nigg niggs nigra nigras negro negroes negros negress* negroid* "
    "coon coons darkie* darky darkey* jigaboo* pickaninn* golliwog* sambo wog wogs kaffir* "
    "chink chinks chinky chinaman chinamen gook gooks jap japs zipperhead* coolie* paki pakis "
    "spic spics spick spicks wetback* beaner* kike kikes yid yids heeb heebs hymie* raghead* "
    "towelhead* muzzie* wop wops dago dagos dagoes polack* gyppo* pikey* injun* squaw squaws "
    "redskin* abo abos honky honkies retard retards retarded tard tards libtard* fucktard* "
    "mongoloid* spaz spazz spastic*",
    "ar": "زنجي زنوج الزنوج لوطي مخنث* خول",
    "bg": "негър негри* педераст* чифут*",
    "bn": "মালাউন*",
    "ca": "maricó* negrata* sudaca* xarnego*",
    "cs": "negr negra negři negry negrů buzerant* buzn* cigoš* židák*",
    "da": "neger* negre* perker* svans bøsserøv*",
    "de": "neger* kanake* kanacke* schwuchtel* zigeuner* schlitzauge* judensau kümmeltürke* "
    "spast spasti* mongo mongos transe transen polacke*",
    "el": "πούστη* πουστη* πούστι* αράπη* γύφτο*",
    "es": "maricón* maricon* marica maricas sudaca* negrata* bollera* tortillera* travelo* "
    "mongólico* joto jotos",
    "fa": "کونی کاکاسیاه*",
    "fi": "neeker* nekru* hintti* hinttar* ryssä* mutakuono*",
    "fil": "negro egoy intsik",
    "fr": "nègre* négresse* négro* negro* bougnoul* bicot* youpin* chinetoque* bamboula* pédé "
    "pédés tarlouze* tafiole* gouine* travelo*",
    "he": "כושי כושים כושון ערבוש* קוקסינל*",
    "hi": "चिंकी भंगी चमार कटुआ",
    "hu": "buzi* köcsög* bibsi*",
    "id": "bencong banci maho negro",
    "is": "negri negra* surtur kynvilling*",
    "it": "negro negri negra negre frocio froci ricchion* culatton* terron* mongoloid*",
    "lt": "negras negrai pyder* pider* žydpalaik*",
    "lv": "nēģer* pediņ* pidar*",
    "mk": "педер* шиптар* црнчуг*",
    "ms": "keling pondan bapuk",
    "nb": "neger* negre* pakkis* soper sopere svarting*",
    "nl": "neger* nikker* flikkers spleetoog* spleetogen zandneger* mongool",
    "pl": "czarnuch* ciapat* pedał pedały pedale ciota cioty żydek żydki",
    "pt": "viado* viadinho* bicha bichas sapatão traveco* crioulo* boiola* mongoloide*",
    "ro": "poponar* bulangi* jidan* cioroi* bozgor*",
    "ru": "ниггер* нигер негр негры негра негров пидор* пидар* пидр* педик педики педика педиков "
    "гомик* жид жида жиды жидов* хохол хохл* хач хачи хача хачей хачик* чурка чурки чурок "
    "черножоп* черномаз* москал* кацап*",
    "sh": "peder* crnčug* šiptar* balija balije",
    "sk": "neger* negri negrov buzerant* buzn* cigoš*",
    "sl": "čefur* peder* zamorec zamorci",
    "sv": "neger* negrer* blatte* blattar* svartskall* bögjäv* zigenar*",
    "tr": "ibne* zenci* nonoş*",
    "uk": "ніггер* нігер негр негри підор* підар* педик педики жид жида жиди жидів* хохол хохл* "
    "москал* кацап* чурка чурки",
    "vi": "pêđê khựa",
}


def slurs(code: str) -> tuple[str, ...]:
    """A language's slurs, each with a space at any edge where a word must start or end."""
    patterns = f"{_EVERYWHERE} {_BY_LANGUAGE.get(code, '')}".split()
    return tuple(f" {each} ".replace(" *", "").replace("* ", "") for each in patterns)
