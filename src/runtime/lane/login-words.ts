// What login pages say, in the languages that are most common on the web.

/** `\b` knows only ASCII, and some scripts put no space between words. */
const LETTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}]`;
const anyOf = (...phrases: string[]): RegExp =>
  new RegExp(`(?<!${LETTER}(?=${LETTER}))(?:${phrases.join('|')})(?!(?<=${LETTER})${LETTER})`, 'iu');

export const LOG_IN = anyOf(
  '(?:log|sign)[ -]?[io]n(?! (?:history|attempts|activity|events|settings))|authenticate|magic link',
  'anmelden|anmeldung|einloggen|melden sie sich|melde dich',
  '(?:se|vous|me) connecter|connexion|connectez-vous|identifiez-vous|s.identifier',
  'inici(?:ar?|e|o de) sesi[oó]n|acceder|ingresar|entrar|iniciar sess[aã]o',
  'accedi|accedere|inloggen|aanmelden|logga in|logg inn|log ind|kirjaudu',
  'zaloguj|logowanie|přihlásit|přihlášení|giriş yap(?:ın)?|oturum aç(?:ın)?|masuk|đăng nhập',
  'войти|войдите|вход|авторизация|увійти|вхід',
  'ログイン|サインイン|登录|登錄|登入|로그인|تسجيل الدخول|התחברות|लॉग ?इन|साइन इन|เข้าสู่ระบบ',
);

export const LOG_OUT = anyOf(
  'log[ -]?(?:out|off)|sign[ -]?out|abmelden|ausloggen|déconnexion|déconnecter|cerrar sesi[oó]n|sair|esci',
  'uitloggen|logga ut|wyloguj|выйти|ログアウト|退出|登出|로그아웃',
);

export const GO_ON = anyOf(
  'continu(?:e|er|ar|a)|next|weiter|fortfahren|suivant|siguiente|doorgaan|kontynuuj|продолжить|далее|続行|続ける|次へ|继续|下一步|계속',
);

/** A button that stores a secret, where a login's would check one. */
export const SAVE = anyOf('save|update|change|set|reset|speichern|enregistrer|guardar|salvar|сохранить|保存');

/** A button that hands the login to another service. */
export const WITH_PROVIDER = new RegExp(
  `^(?=.*${anyOf('google|github|gitlab|microsoft|apple|facebook|okta|auth0|slack|discord|linkedin|sso|saml|passkey|e-?mail').source})` +
    `.*(?:${LOG_IN.source}|${GO_ON.source})|^(?:use |continue with )?(?:sso|single sign.on)$`,
  'iu',
);

/** With `LOG_IN`, it makes a demand of an offer. */
export const INSISTS = anyOf(
  'please|must|need|required?|to continue|to (?:view|see|access)',
  'bitte|müssen|erforderlich|veuillez|devez|requise|por favor|debes?|necesitas?|para continuar|faça|devi|пожалуйста|необходимо',
  'ください|必要|请|請|需要|필요|하세요',
);

export const SHUT_OUT = anyOf(
  'unauthori[sz]ed|unauthenticated|authentication (?:is )?required|access denied|session (?:has )?expired',
  '(?:not|must be|need to be) (?:logged|signed) in|not authenticated',
  'nicht angemeldet|zugriff verweigert|accès refusé|acceso denegado|no autorizado|acesso negado',
);

/** What stands around a login, and is no content of the page's own. */
export const AROUND_LOGIN = anyOf(
  'welcome|sign[ -]?up|register|create (?:an )?account|forgot|remember me|terms|privacy|help|^or$',
  'willkommen|registrieren|bienvenue|s.inscrire|bienvenid[oa]|regístrate|bem-vind[oa]|benvenut[oi]|добро пожаловать|ようこそ|欢迎',
);

export const WAITING = anyOf(
  'loading|redirect(?:ing|ed|ion)|weitergeleitet|redirigiendo|please wait|one moment|checking|wird geladen|lädt|chargement|cargando|carregando|загрузка|読み込み|加载',
);

export const FAILED = anyOf('error|failed|went wrong|could ?n.t|could not|unable|fehler|erreur|erro|ошибка');
