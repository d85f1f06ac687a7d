import { analyse } from 'chardet';

// A statistical detector needs a few sentences, and a source file may have one word that is not ASCII.
// So each likely encoding reads the text, and the reading that is least surprising as language wins.

const SIMPLIFIED =
  '的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理本前开但因只从实日者意无力它与长把机十第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应向头文体相见被利二等产或新制加果月话合回特代内信表化给位次度门任常先通原声提立及比员解水名真处义各入口认条平系气题活更别打变四总何电数安少报才结反受目量建务做接必场件计管期市直资命金指许统区保至队形便空决展科司基书非则却界达光放强即权设式完记品告类据程边张该交规拉格觉术领共确传清今切让识带导运步改收根造言联持组每车极服快办元士证失转准始存未单具字流备连调深商算集需价级网支示算号列显息消录初错误返参函输获取删除添查询配置检测试请求响文档户密码登注释值串址项默载状态库模块接缓订额折扣税率总订购付款账异符循环判断创启闭读写选择图片页排序';
const TRADITIONAL =
  '這個們來為國說時會對於著過發後裡種經麼學現當沒動還進樣開從實無與長機關點業將兩間問並應頭體見產話內給門聲員處義認條氣題別變總電數報結務場計資許統區隊決書則達強權設記類據邊張該規覺術領確傳讓識帶導運聯組車極辦證轉準單備連調價級網號顯錄錯誤參輸獲刪詢檢測試請響檔戶碼註釋項預載狀態庫塊訂額稅購帳異迴斷啟閉讀寫選擇圖頁訊';
const JAPANESE =
  '込済値処変関数実図読説検歴戻続対応売価税割引算表示削除追更新取得設定確認終了開始名前番号顧客在庫料円円様気経証残険絵画像';
const KOREAN =
  '이다는의에을를하가고지한로기서사은도리자어대수시인정나있으일아들적해보부그게구전상주제만라과것스성소니요여면장우내거원동경되문용화중계없할된합했습입안세개위회신모비치조연실마무미공유선관야방터트드분오저러생결행값함변호출력파류설확삭추검색목록름번체초데처반환작종료금액격총객읽쓰성패테크프메코버션간날짜녕글국현재최건열배복불청답속증권품량율';
const FREQUENT = new Set(SIMPLIFIED + TRADITIONAL + JAPANESE + KOREAN);

/** Each with a handicap in bits, so that the more usual encoding wins a near tie. */
const ENCODINGS = {
  'windows-1252': 0,
  'windows-1250': 1,
  'iso-8859-2': 1,
  'windows-1254': 1,
  shift_jis: 3,
  gbk: 3,
  'euc-kr': 3,
  big5: 3,
  'windows-1251': 3,
  'euc-jp': 5,
  'koi8-r': 10,
};
const KNOWN_TO_DETECTOR = /^(UTF|ASCII|ISO-8859-1$|windows-125[12]|Shift_JIS|GB|EUC|Big5|KOI8)/i;

/** The encodings that bytes which are not UTF-8 may be in, likeliest first. */
export function legacyEncodings(bytes: Buffer): string[] {
  const sample = sampleOf(bytes);
  const ranked = Object.entries(ENCODINGS)
    .map(([name, handicap]) => ({ name, bits: handicap + surpriseOf(new TextDecoder(name).decode(sample)) }))
    .sort((a, b) => a.bits - b.bits)
    .map(({ name }) => name);
  // Other alphabets, such as Greek or Hebrew, are left to the detector, where it has enough to go by.
  const [detected] = sample.length >= 60 ? analyse(sample) : [];
  const isOther = detected && detected.confidence >= 20 && !KNOWN_TO_DETECTOR.test(detected.name);
  return isOther ? [detected.name, ...ranked] : ranked;
}

/** The first stretches that are not ASCII, without the code between them. */
function sampleOf(bytes: Buffer): Buffer {
  let sample = '';
  for (const [stretch] of bytes.toString('latin1').matchAll(/[a-z ]{0,20}[\x80-\xff][^\n]{0,400}/gi)) {
    sample += `${stretch}\n`;
    if (sample.length > 4000) break;
  }
  return Buffer.from(sample, 'latin1');
}

/** Roughly, in bits. */
function surpriseOf(text: string): number {
  return [...text].reduce(
    (bits, char, i, all) => bits + bitsOf(char) + clashOf((all[i - 1] ?? ' ') + char),
    0,
  );
}

function bitsOf(char: string): number {
  if (/[a-z\s]/i.test(char) && char < '\x80') return 4;
  if (char < '\x80') return 7;
  if (/[А-ЯЁ]/.test(char)) return 1.5 + bitsOf(char.toLowerCase());
  if (/[оеаинтсрвлкмдпу]/.test(char)) return 4;
  if (/[а-яёіéèàáíóúñçãäöüßåøæêôîâûõìòùąęłśżźćńčěřšžůışğ]/.test(char)) return 6;
  if (/[єїÀ-ÿ©°£€§«»µ±²“”’–—…№]/.test(char)) return 8;
  if (/[ぁ-んァ-ヶー、。，：（）！？]/.test(char)) return 8;
  if (FREQUENT.has(char)) return 9;
  return /[一-鿿가-힣]/.test(char) ? 16 : 20;
}

/** Neighbours that words seldom have: two alphabets, a capital after a small letter, or accents in a row. */
function clashOf(pair: string): number {
  if (/[a-z][Ѐ-ӿ]|[Ѐ-ӿ][a-z]|[а-яà-ÿ][А-ЯÀ-Þ]/u.test(pair) || /[A-Z][Ѐ-ӿ]|[Ѐ-ӿ][A-Z]/.test(pair)) return 8;
  return /[\x80-\xff]{2}|[a-z][一-힣]|[一-힣][a-z]/i.test(pair) ? 3 : 0;
}
